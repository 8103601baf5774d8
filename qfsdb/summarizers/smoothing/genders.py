"""Words that settle which pronoun a person takes. Given names in wide use for both are left out."""


def _table(**groups: str) -> dict[str, str]:
    return {word: kind for kind, words in groups.items() for word in words.split()}


HE_OR_SHE = frozenset(["he", "she"])
PRONOUNS = _table(he="he him his himself", she="she her hers herself", it="it its", they="they them their")
TITLES_AND_NOUNS = _table(
    he="""boy brother dad father gentleman husband king lord man mister mr mr. prince sir son spokesman
    uncle""",
    she="""aunt daughter girl lady madam madame miss mom mother mrs mrs. ms ms. princess queen sister
    spokeswoman wife woman""",
)
GIVEN_NAMES = _table(
    he="""adam ahmed alan albert alexander alfred andrew anthony antonio arthur ben benjamin bill bob boris
    brian bruce carl carlos charles christopher colin dan daniel david dennis dick donald douglas ed edward
    eric frank fred gary george gordon greg hans harold harry henry howard hugh ian ivan jack jacques james
    jason jeff jeffrey jim jimmy joe john jonathan jose joseph juan keith ken kenneth kevin larry lawrence
    louis luis mark martin matthew michael mike mohammed muhammad nicholas omar patrick paul peter philip
    pierre ralph raymond richard robert roger ronald samuel scott simon stephen steve steven ted thomas tim
    timothy tom tony victor vladimir walter william""",
    she="""alice amanda amy ana angela ann anna anne barbara betty carol caroline catherine christine claire
    clara cynthia deborah diana diane donna dorothy edith elena elizabeth ellen emily emma eva fatima grace
    hannah helen hillary irene jane janet jennifer jessica joan joyce judith judy julia julie karen kate
    katherine kathleen laura linda lisa lois louise lucy madeleine margaret maria marie martha mary melissa
    michelle monica nancy nora olga pamela patricia rachel rebecca rose ruth sally sandra sara sarah sharon
    sophie sue susan sylvia teresa theresa victoria virginia wendy""",
)
