"""Words and phrases with which writers stress, conclude, explain or report a finding."""

CUE_WORDS = frozenset(
    """
    accordingly acknowledge aim alarming announce apparently argue basically best breakthrough cause central
    certainly chief chiefly clearly conclude conclusion confirm consequence consequently considerable
    considerably critical crucial decide decision decisive definitely demonstrate discover discovery dramatic
    dramatically effect emphasize essential essentially estimate eventually evidence evidently extremely
    finally finding foremost fundamental generally goal greatest hence highlight impact implication imply
    importance important importantly impossible indeed indicate inevitable key largely largest main mainly
    major necessary notable notably noteworthy objective obviously outcome overall particularly predict
    primarily primary principal principally propose prove purpose reason recommend remarkable remarkably
    result reveal serious severe significance significant significantly striking substantial substantially
    suggest summarize summary therefore thus ultimately undoubtedly unprecedented urgent vital warn worst
    """.split()  # noqa: SIM905
)

CUE_PHRASES = (
    "above all",
    "all in all",
    "because of",
    "bottom line",
    "due to",
    "for the first time",
    "in brief",
    "in essence",
    "in fact",
    "in general",
    "in other words",
    "in particular",
    "in short",
    "in sum",
    "in the end",
    "on balance",
    "on the whole",
    "to sum up",
)
