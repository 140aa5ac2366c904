// The dialogues, with each link judged against gold and each utterance placed in its thread.

const { relations, definitions, dialogues, digest } = JSON.parse(document.getElementById("data").textContent);
const ERRORS = ["mislabelled", "wrong", "missed"], MOST_LANES = 12;

function readLinks(rows, side) {
  return rows.map(([parent, child, relation, score, extra, votes, dispute]) => (
    { parent, child, relation, score, extra, votes, dispute, side, status: "" }
  ));
}

/** Partial annotation can show no link to be wrong, and a gold link without a type no label. */
function judge({ links, gold, partial }) {
  const truth = new Map(gold.map((link) => [`${link.parent} ${link.child}`, link]));
  for (const link of gold) link.status = "missed";
  for (const link of links) {
    const match = truth.get(`${link.parent} ${link.child}`);
    if (!match) {
      link.status = partial ? "unjudged" : "wrong";
    } else {
      const agrees = match.relation === null || match.relation === link.relation;
      link.status = match.status = agrees ? "correct" : "mislabelled";
    }
  }
}

/** A thread is a connected part of the graph. An utterance without links is in none. */
function numberThreads({ units, links }) {
  const neighbours = units.map(() => []);
  for (const { parent, child } of links) {
    neighbours[parent].push(child);
    neighbours[child].push(parent);
  }
  let count = 0;
  for (const unit of units) unit.thread = undefined;
  units.forEach((unit, first) => {
    if (unit.thread !== undefined || !neighbours[first].length) return;
    const reached = new Set([first]);
    for (const index of reached) {
      units[index].thread = count;
      for (const other of neighbours[index]) reached.add(other);
    }
    count += 1;
  });
  return count;
}

/** Links in one lane share no more than an end, except in the outermost, which takes the rest. */
function assignLanes(links, size) {
  const lanes = Array.from({ length: MOST_LANES - 1 }, () => new Uint8Array(size));
  const length = (link) => Math.abs(link.child - link.parent);
  for (const link of [...links].sort((a, b) => length(a) - length(b))) {
    const top = Math.min(link.parent, link.child), gaps = (lane) => lane.subarray(top, top + length(link));
    const free = lanes.findIndex((lane) => !gaps(lane).includes(1));
    if (free >= 0) gaps(lanes[free]).fill(1);
    link.lane = free < 0 ? lanes.length : free;
  }
}

/** Work out all that follows from a dialogue's links. */
function analyse(dialogue) {
  if (dialogue.gold) judge(dialogue);
  dialogue.threads = numberThreads(dialogue);
  dialogue.allLinks = dialogue.links.concat(dialogue.gold ?? []);
  for (const unit of dialogue.units) unit.incoming = [];
  for (const link of dialogue.allLinks) dialogue.units[link.child].incoming.push(link);
}

for (const dialogue of dialogues) {
  dialogue.links = readLinks(dialogue.links, "left");
  dialogue.gold &&= readLinks(dialogue.gold, "right");
}

function hasError(unit) {
  return unit.incoming.some((link) => ERRORS.includes(link.status));
}
