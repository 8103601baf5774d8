// Draws one topic at a time, so the page opens at once however many it holds. Text enters only as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const stems = new Map(data.stems);

function bigrams(text) {
  const tokens = [...text.matchAll(/[A-Za-z0-9]+/g)].map((found) => {
    const word = found[0].toLowerCase();
    return { stem: stems.get(word) ?? word, start: found.index, end: found.index + word.length };
  });
  return tokens.slice(1).map((token, at) => ({
    key: `${tokens[at].stem} ${token.stem}`, start: tokens[at].start, end: token.end,
  }));
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function highlighted(heading, text, others) {
  const shared = new Set(others.flatMap(bigrams).map((bigram) => bigram.key));
  const spans = [];
  for (const { key, start, end } of bigrams(text)) {
    if (!shared.has(key)) continue;
    if (spans.length && start < spans.at(-1).end) spans.at(-1).end = end;
    else spans.push({ start, end });
  }
  const article = element("article", element("h4", heading));
  let done = 0;
  for (const { start, end } of spans) {
    article.append(text.slice(done, start), element("mark", text.slice(start, end)));
    done = end;
  }
  article.append(text.slice(done));
  return article;
}

document.querySelectorAll(".reader").forEach((reader, number) => {
  const { systems, topics } = data.sections[number];
  const part = (name) => reader.querySelector(`.${name}`);
  topics.forEach((topic) => part("topic").add(new Option(`${topic.name}  ${topic.question.slice(0, 60)}`)));
  systems.forEach((system) => part("system").add(new Option(system)));

  function draw() {
    const topic = topics[part("topic").selectedIndex];
    const system = part("system").selectedIndex;
    const [score, lines] = topic.summaries[system] ?? [null, null];
    const text = lines ? lines.map((line) => topic.lines[line]).join("\n") : "";
    const heading = !lines ? "No summary" : systems[system] + (score === null ? "" : `: ${data.label} ${score.toFixed(4)}`);
    part("question").textContent = topic.question;
    part("summary").replaceChildren(highlighted(heading, text, topic.references.map(([, body]) => body)));
    part("references").replaceChildren(
      ...topic.references.map(([author, body]) => highlighted(`Reference ${author}`, body, [text])),
    );
  }
  reader.addEventListener("change", draw);
  draw();
});
