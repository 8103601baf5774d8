import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qfsdb.text.reformulation import ANSWER, statements
from tests.texts import topic


def stated(question, title=""):
    return [each.text.replace(ANSWER, "*") for each in statements(topic(question, title=title)).sentences]


def test_the_papers_examples():
    assert stated("What is the World Bank?") == ["The World Bank is *"]
    assert stated("What hydroelectric projects are planned?") == [
        "the hydroelectric projects that are planned are *"
    ]
    assert stated("What problems are associated with them?") == [
        "the problems that are associated with them are *"
    ]


CASES = """
Who's Edith? > Edith is *
Who built the dam? > * built the dam
What treats herpes simplex? > * treats herpes simplex
What can cure vitiligo? > * can cure vitiligo
What can diabetic neuropathy lead to? > diabetic neuropathy can lead to *
What did the team think of the design? > the team thought * of the design
What did the group discussed about the cost? > the group discussed * about the cost
What did the team decide to build? > the team decided to build *
What is the dam made of? > the dam is made of *
What is the relationship like between Ann and Bo? > The relationship between Ann and Bo is *
What issues did farmers face? > the issues that farmers faced are *
Which treatment is best for gout? > the treatment that is best for gout is *
Whose plan did the council adopt? > the council adopted *'s plan
In what countries are dams being built? > the countries in which dams are being built are *
Where does the story take place? > the story takes place in *
Why did the council stop the work? > the council stopped the work because *
Why didn't the dam hold? > the dam did not hold because *
How has the ban affected elephants? > the ban has affected elephants by *
What, if anything, has the UN done? > the UN has done *
What are the causes of, and cures for, gout? > The causes of, and cures for, gout are *
How does Sam feel about his job? > Sam feels * about his job
What are the Terrans doing on Mars? > the Terrans are doing * on Mars
Describe what Sam Burnett does for a living. > Sam Burnett does * for a living
Compare and contrast coal and wind. > the comparison of coal and wind is *
Who are the Gool, and what do they want? > The Gool are * > the Gool want *
How does a turbine work? > a turbine works by *
How effective is the vaccine? > the vaccine is * effective
How many turbines have been built? > * turbines have been built
How many dams did China build? > China built * dams
How much did the dam cost? > the dam cost *
By how much is world population projected to grow? > world population is projected to grow by *
Is the drug safe for children? > the drug is safe for children: *
Is there a cure for gout? > there is a cure for gout: *
Did the engineers agree about the cost? > the engineers agreed about the cost: *
When discussing costs, what did Ann suggest? > Ann suggested *, when discussing costs
When and where did the strike begin? > the strike began at * > the strike began in *
What did Ann propose and why? > Ann proposed * > Ann proposed something because *
meniscus tear > meniscus tear is *
Describe the setting of the story > the setting of the story is *
Summarize the discussion about costs. > the discussion about costs is *
Discuss conditions on remote islands. > conditions on remote islands are *
Name countries that export rice. > countries that export rice are *
Identify and describe types of fraud. > types of fraud are *
Also include information on recent floods. > recent floods are *
Explain why the dam burst. > the dam burst because *
Explain how vaccines work and whether they are safe. > vaccines work by * > vaccines are safe: *
Describe the dam and explain who paid for the work. > the dam is * > * paid for the work
Could you give me information on sarcoidosis? > sarcoidosis is *
I would like to know the causes of gout. > the causes of gout are *
List recent floods. Details of the damage are also of interest. > recent floods are * > the damage is *
List recent floods. Do not include storms. > recent floods are *
State laws vary. List penalties for speeding. > penalties for speeding are *
The dam burst in May. > The dam burst in May: *
Who is Ann Lee and what happens to her? > Ann Lee is * > * happens to Ann Lee
Who is Humphrey Fownes, and what are his traits? > Humphrey Fownes is * > Humphrey Fownes's traits are *
Wind farms are spreading. What are their drawbacks? > wind farms' drawbacks are *
What is gout? Is it safe to run? > gout is * > it is safe to run: *
Who is Ann? How did Bo lose his job? > Ann is * > Bo lost his job by *
Explain what governments have done. > governments have done *
Explain what governments have banned the drug. > the governments that have banned the drug are *
Discuss what steps hospitals have taken. > the steps that hospitals have taken are *
Specify what changes departments made. > the changes that departments made are *
Describe what beekeepers have tried. > beekeepers have tried *
Explain what travelers were advised to do. > travelers were advised to do *
Explain what retailers agreed to afterward. > retailers agreed to * afterward
Note what problems remain. > the problems that remain are *
Explain who the main suppliers are. > the main suppliers are *
Explain how much the project cost. > the project cost *
Explain where the money went and when it was missed. > the money went to * > the money was missed at *
Has the policy worked? If not, why not? > the policy has worked: * > the policy has not worked because *
Did the plan work? If not, why not? > the plan worked: * > the plan did not work because *
If not, why not? > the reason is *
Which states object, and on what grounds? > the states that object are * > the states object on * grounds
What animals were cloned, and by whom? > the animals that were cloned are * > the animals were cloned by *
Who mines tin worldwide and in specific countries? > * mines tin worldwide > * mines tin in specific countries
What kinds of fraud target the elderly? > the kinds of fraud that target the elderly are *
Which foods most often cause allergies? > the foods that most often cause allergies are *
How serious a threat is drought? > drought is a * serious threat
How is leprosy spread? > leprosy is spread by *
How has file sharing affected sales? > file sharing has affected sales by *
Why is the government selling lighthouses? > the government is selling lighthouses because *
What is the government planning? > the government is planning *
What did Grad A think about the tests? > Grad A thought * about the tests
What large media companies have merged? > the large media companies that have merged are *
What steps are federal, state and city police taking? > the steps that federal, state and city police are taking are *
What civilian uses has radar been put to? > the civilian uses that radar has been put to are *
What devices must shrimp boats carry? > the devices that shrimp boats must carry are *
What protests did the arrest set off? > the protests that the arrest set off are *
What factors combined to produce the flood? > the factors that combined to produce the flood are *
How much does the water cost to produce? > the water costs * to produce
How much did taxpayers end up paying? > taxpayers ended up paying *
What do voters expect the tax to achieve? > voters expect the tax to achieve *
What was the commission set up to do? > the commission was set up to do *
How large a share of the market does tea have? > tea has a * large share of the market
How far behind schedule is the dam? > the dam is * far behind schedule
Why is the Aral Sea shrinking? > the Aral Sea is shrinking because *
How have fares changed where the tax was cut? > fares have changed by * where the tax was cut
Where and how fast are wetlands disappearing? > wetlands are disappearing in * > wetlands are disappearing * fast
How many inmates were freed, and on what basis? > * inmates were freed > some inmates were freed on * basis
How do clinics work, whom do they serve, and who pays? > clinics work by * > clinics serve * > * pays
Describe the trial, how it ended, and the verdict. > the trial is * > the trial ended by * > the verdict is *
Where is replanting under way? > replanting is under way in *
How have war and poaching affected gorillas? > war and poaching have affected gorillas by *
Estimate the cost and explain who pays. > the cost is * > * pays
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_forms(case):
    question, *expected = case.split(" > ")
    assert stated(question) == expected


def test_a_question_that_the_rules_cannot_reorder_stays_as_asked():
    assert stated("Why is the famine?") == ["why is the famine: *"]
    slip = "what are some practices for storage do you recommend"
    assert stated(f"{slip}?") == [f"{slip}: *"]


def test_a_pronoun_can_mean_the_title():
    assert stated("Where are they built?", title="tidal barrages") == ["tidal barrages are built in *"]


@pytest.mark.parametrize(
    ("title", "question", "last"),
    [
        (
            "",
            "What countries build wind farms? What objections have been raised to them?",
            "the objections that have been raised to wind farms are *",
        ),
        ("Sleep apnea", "Who is most at risk? Can it be cured?", "sleep apnea can be cured: *"),
        ("", "Which cities have hosted the games and what did they spend?", "the cities spent *"),
        (
            "Smart meters",
            "What do smart meters measure? Why do people refuse them?",
            "people refuse smart meters because *",
        ),
        # With two candidates, or one that was never named, the pronoun stays.
        ("School uniforms", "What arguments are made for school uniforms? Do they work?", "they work: *"),
        (
            "",
            "Describe the riots. Who was arrested and what sentences did they receive?",
            "the sentences that they received are *",
        ),
        ("Lead poisoning", "How are children exposed to lead, and what does it do?", "it does *"),
        ("", "Who took part, and when was it finished?", "it was finished at *"),
        ("Internet privacy", "What information do websites collect? How is it used?", "it is used by *"),
        (
            "Call centers",
            "What companies have moved their offices?",
            "the companies that have moved their offices are *",
        ),
    ],
)
def test_a_pronoun_is_replaced_only_by_a_clear_antecedent(title, question, last):
    assert stated(question, title)[-1] == last


def test_a_question_without_words_falls_back_on_the_title():
    assert stated("?", title="tidal barrages") == ["tidal barrages are *"]
    assert stated(". . .") == ["*"]


def test_a_statement_knows_its_sentence():
    question = "Dams are costly. Who builds dams and who pays? Describe the risks."
    assert [each.paragraph for each in statements(topic(question)).sentences] == [1, 1, 2]


WORDS = f"""what who whose why how when many much is did can has not of in to and , ? ; " the dam dams it her
they built changes A most worldwide , whom Describe include whether like about there Ann 's else {ANSWER}"""


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8))
def test_any_words_give_trees_with_one_answer_leaf(words):
    found = statements(topic(" ".join(words))).sentences
    assert found
    for statement in found:
        heads = statement.heads
        assert statement.text.count(ANSWER) == 1
        (answer,) = [token for token, word in enumerate(statement.words) if word == ANSWER]
        assert answer not in heads or len(heads) == 1
        (root,) = [token for token, head in enumerate(heads) if token == head]
        for token, (word, start) in enumerate(zip(statement.words, statement.starts, strict=True)):
            assert statement.text.startswith(word, start)
            for _ in heads:
                token = heads[token]
            assert token == root
