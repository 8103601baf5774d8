"""Parses HTML, and takes out what its reader would not see or would pass over: hidden text and navigation."""

import re
from typing import TypeAlias

from lxml import etree

from qfsdb.documents import limits
from qfsdb.documents.cleaning import word_set
from qfsdb.documents.limits import Refusal

Element: TypeAlias = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = word_set(
    "script style template title svg canvas audio video iframe object select datalist button textarea del "
    "s strike rp rt annotation annotation-xml noembed"
)
_UNSEEN_STYLE = re.compile(
    r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*(hidden|collapse)|mso-hide\s*:\s*all"
    r"|text-decoration(-line)?\s*:[^;]{0,40}line-through|(opacity|font-size)\s*:\s*0(px|pt|em|%)?\s*(;|!|$)"
    r"|(left|top|text-indent)\s*:\s*-\d{4})",
    re.IGNORECASE,
)
_UNSEEN_CLASSES = word_set(
    "line-through sr-only visually-hidden screen-reader-text headerlink mw-editsection footnote-back fn-bracket "
    "katex-html linenos"
)
_SIMPLE_SELECTOR = re.compile(r"[a-z0-9]*[.#][\w-]+")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none")
_WHITE = re.compile(r"(?<![\w-])color\s*:\s*(white|#fff|#ffffff)\b", re.IGNORECASE)
_SHOWN_STYLE = re.compile(r"display\s*:\s*(?!none)\w")
_FURNITURE_ROLES = ("navigation", "contentinfo", "search", "menu", "menubar", "doc-toc", "doc-pagebreak")
_FURNITURE_NAME = re.compile(r"(?<![a-z])(footer|cookies?-(banner|notice|consent)|nav(header|footer|bar))\b")
_SUSPECT_NAME = re.compile(
    r"(nav|navigation|menu|breadcrumbs?|sidebar|banner|tagline|masthead|(?<![a-z])toc|toctree|related)(?![a-z])"
)
_SENTENCE = re.compile(r"\w \w+ \w+ \w*[^\W\d][.!?](\s|$)")
_DEEPEST_FURNITURE = 30  # each level measures all the text within it again
_PAGE_END = re.compile(r"</(body|html)\s*>", re.IGNORECASE)


def parse(html: str) -> Element:
    """The tree of a page or a fragment."""
    if html.count("<") > limits.MARKUP_TAGS:
        raise Refusal(f"has more than {limits.MARKUP_TAGS:,} tags; split it")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # A browser shows what follows the end tags, and the parser would drop it.
    root = etree.fromstring(_PAGE_END.sub("", html).encode(errors="replace") or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise Refusal("its tags are nested too deeply")
    return etree.Element("html") if root is None else root


def remove_unseen(root: Element, styles: str = "") -> None:
    """Empties what is hidden or struck, by its tag, its attributes or a simple rule of a style sheet."""
    sheets = [sheet.text or "" for sheet in root.iter("style") if sheet.get("media") != "print"]
    css = "\n".join([styles, *sheets])
    selectors = _hiding_selectors(css)
    unseen = [element for element in root.iter() if _is_unseen(element, selectors)]
    white = [element for element in root.xpath("//*[@style]") if _WHITE.search(element.get("style"))]
    if white and not _may_have_backdrop(root, css):
        unseen += [each for each in white if not each.xpath(".//*[@style or @class or @color or @href]")]
    for element in reversed(unseen):
        _empty(element)


def remove_furniture(root: Element) -> None:
    """Empties menus, footers and tables of contents. A name alone never condemns a page's article."""
    total = _size(root)
    main = next((each for each in root.xpath("//main | //*[@role='main']") if _size(each)), None)
    beside_main: set[Element] = set()
    if main is not None:
        for part in (main, *main.iterancestors()):
            beside_main.update(part.itersiblings(), part.itersiblings(preceding=True))
    for menu in _menus_above_the_title(root):
        _empty(menu)
    pending = [(child, 1) for child in root]
    while pending:
        element, depth = pending.pop()
        if _is_furniture(element, total, element in beside_main):
            _empty(element)
        elif element.tag not in ("pre", "p", *HEADINGS) and depth < _DEEPEST_FURNITURE:
            pending += [(child, depth + 1) for child in element]


def text_of(element: Element) -> str:
    return etree.tostring(element, method="text", encoding=str, with_tail=False)


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def _empty(element: Element) -> None:
    takes_no_room = element.get("hidden") is not None or _NOT_DISPLAYED.search(element.get("style", ""))
    element.clear(keep_tail=True)  # the tag stays: a cell keeps its column, and a block still parts lines
    if takes_no_room:  # so an item is not counted
        element.set("hidden", "")


def _size(element: Element) -> int:
    return sum(map(len, text_of(element).split()))


def _may_have_backdrop(root: Element, css: str) -> bool:
    """Whether anything could give the page, or a part of it, another colour than white."""
    painted = "//link | //script | //*[@bgcolor or @background or contains(@style, 'background')]"
    return "background" in css or "@import" in css or bool(root.xpath(painted))


def _hiding_selectors(css: str) -> set[str]:
    """Selectors such as `.draft` that hide on every screen, and that no other rule shows again."""
    hiding: set[str] = set()
    shown: set[str] = set()
    depth = 0
    css = "".join(piece.partition("/*")[0] for piece in css.split("*/"))
    for rule in css.split("}"):
        *heads, declarations = rule.split("{")
        depth += len(heads)
        selectors = [each.strip() for each in heads[-1].rpartition(";")[2].split(",")] if heads else []
        if depth == 1 and _UNSEEN_STYLE.search(declarations):
            hiding.update(filter(_SIMPLE_SELECTOR.fullmatch, selectors))
        elif _SHOWN_STYLE.search(declarations):
            shown.update(re.findall(r"[.#][\w-]+", " ".join(selectors)))
        depth = max(depth - 1, 0)
    return {selector for selector in hiding if re.sub(r"^\w*", "", selector) not in shown}


def _is_unseen(element: Element, selectors: set[str]) -> bool:
    tag = element.tag
    if tag in _UNSEEN or (tag == "dialog" and element.get("open") is None):
        return not (tag == "button" and element.getparent().tag in HEADINGS)  # an accordion's heading
    if tag in ("html", "body") or not element.keys():  # a hidden body waits for a script to show it
        return False
    if element.get("hidden", "until-found").lower() != "until-found":
        return True
    if _UNSEEN_STYLE.search(element.get("style", "")):
        return not any(True for _ in element.iter("math"))  # kept for those who cannot see its picture
    if tag == "a" and element.get("href", "").startswith("#") and (element.text or "").strip() in ("#", "¶"):
        return True  # a heading's link to itself
    names = classes(element)
    if not _UNSEEN_CLASSES.isdisjoint(names):
        return True
    own = [f"#{element.get('id')}", *(f".{name}" for name in names)] if selectors else []
    return any(name in selectors or tag + name in selectors for name in own)


def _is_furniture(element: Element, total: int, is_beside_main: bool) -> bool:
    tag, role = element.tag, element.get("role")
    if tag in ("ul", "ol", "dl") and _is_contents(element):
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}".lower()
    if tag in ("body", "main", "article", "section", "span", "a", "code", "td", "th", *HEADINGS):
        names = ""  # these take their names from their subject
    if "footnote" in names:
        return False
    is_declared = tag in ("nav", "footer") or role in _FURNITURE_ROLES or bool(_FURNITURE_NAME.search(names))
    is_suspect = tag in ("header", "aside", "menu", "noscript") or role in ("banner", "complementary")
    if not (is_declared or is_suspect or is_beside_main or _SUSPECT_NAME.search(names)):
        return False
    if any(_size(each) for each in element.iter("h1", "main", "article")) and tag != "nav":
        return False
    size, linked = _size(element), sum(map(_size, element.iterfind(".//a[@href]")))
    if 2 * linked > size:
        return True
    if is_declared and not any(True for _ in element.iterancestors("article", "blockquote", "figure")):
        return 2 * size < total
    is_bare = not any(True for _ in element.iter("table", "pre", *HEADINGS))
    return is_bare and size < 100 and not _SENTENCE.search(" ".join(text_of(element).split()))


def _menus_above_the_title(root: Element) -> list[Element]:
    """Long lists of nothing but links, which need no name to be known for what they are."""
    above = root.xpath("(//h1)[1]/preceding::ul[count(li) > 9 and not(ancestor::ul)]")
    return [each for each in above if sum(map(_size, each.iter("a"))) > 0.9 * _size(each)]


def _is_contents(listing: Element) -> bool:
    """Whether a list holds nothing but links to other places on the page."""
    links = [link for link in listing.iter("a") if link.get("href", "").startswith("#")]
    return len(links) > 2 and sum(map(_size, links)) > 0.9 * _size(listing)
