"""English function words, with the clitics that the tokenizer splits off and the fillers of speech."""

STOP_WORDS = frozenset(
    """
    a about above across after again against ago all almost along already also although always am among an
    and another any anybody anyone anything anyway are around as at be because been before behind being below
    beside besides between beyond both but by ca can cannot could did do does doing done down during each
    either else enough even ever every everybody everyone everything few for from further get go got had has
    have having he hence her here hers herself him himself his how however i if in indeed inside instead
    into is it its itself just least less many may maybe me might mine more most much must my myself neither
    never no nobody none nor not nothing now of off often on once one only onto or other others otherwise
    ought our ours ourselves out over own per perhaps quite rather really same several shall she should
    since so some somebody someone something sometimes still such than that the their theirs them themselves
    then there therefore these they this those though through throughout thus till to too toward towards
    under unless until up upon us very via was we well were what whatever when whenever where whereas
    wherever whether which while who whoever whom whose why will with within without wo would yes yet you
    your yours yourself yourselves
    's 'd 'll 'm 're 've n't ’s ’d ’ll ’m ’re ’ve n’t
    ah er hmm huh mm oh ok okay uh um yeah yep
    """.split()  # noqa: SIM905
)
