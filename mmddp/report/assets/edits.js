// Changing links, undoing that, keeping the changes in the browser, and saving a dialogue file.
// An edit is [dialogue, child, rows]: all the links of one utterance, as they are to become.

const STORAGE_KEY = `mmddp ${digest} ${location.pathname.split("/").pop()}`;
const edits = { done: [], undone: [], kept: true };

const ownLinks = (dialogue, child) => dialogue.links.filter((link) => link.child === child);
const asRow = (k) => [k.parent, k.child, k.relation, k.score, k.extra, k.votes, k.dispute];

/** Make the edit, and return the one that reverses it. */
function apply([position, child, rows]) {
  const dialogue = dialogues[position], before = ownLinks(dialogue, child).map(asRow);
  dialogue.links = dialogue.links.filter((link) => link.child !== child).concat(readLinks(rows, "left"));
  return [position, child, before];
}

function record(edit) {
  edits.done.push({ edit, reverse: apply(edit) });
  keepEdits();
  return edit;
}

function change(edit) {
  edits.undone = [];
  return record(edit);
}

function undo() {
  const last = edits.done.pop();
  if (!last) return;
  edits.undone.push(apply(last.reverse));
  keepEdits();
  return last.reverse;
}

function redo() {
  return edits.undone.length ? record(edits.undone.pop()) : undefined;
}

function keepEdits() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(edits.done.map(({ edit }) => edit)));
    edits.kept = true;
  } catch {
    edits.kept = false;
  }
}

/** Take up the edits of an earlier visit, or of another tab. */
function restoreEdits() {
  let stored = [];
  try {
    stored = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    edits.kept = false;
  }
  for (const { reverse } of edits.done.reverse()) apply(reverse);
  edits.done = stored.map((edit) => ({ edit, reverse: apply(edit) }));
  edits.undone = [];
  dialogues.forEach(analyse);
}

/** Why `parent` cannot be a parent of `child` in place of the link `replaced`, if it cannot. */
function objection({ units }, parent, child, replaced) {
  const parentsOf = (index) => units[index].incoming
    .filter((link) => link.side === "left" && link !== replaced).map((link) => link.parent);
  if (parent === child) return "An utterance cannot attach to itself.";
  if (parentsOf(child).includes(parent)) return `${child} is already attached to ${parent}.`;
  const ancestors = new Set([parent]);
  for (const index of ancestors) for (const above of parentsOf(index)) ancestors.add(above);
  return ancestors.has(child) ? `${parent} descends from ${child}, so that would be a cycle.` : "";
}

/** Join objects that are JSON text. Of two keys with one name, a reader takes the later. */
function joined(...objects) {
  return `{${objects.map((text) => text?.slice(1, -1)).filter(Boolean).join(", ")}}`;
}

function dialogueFile() {
  const linkText = ({ parent, child, relation, score, extra, votes }) => joined(
    extra, votes, JSON.stringify({ x: parent, y: child, type: relations[relation], score: score ?? undefined }),
  );
  return dialogues.map(({ record, links }) => {
    const ordered = [...links].sort((a, b) => a.child - b.child).map(linkText);
    const line = joined(record, `{"relations": [${ordered.join(", ")}]}`);
    // Half of an emoji has no UTF-8, so it goes out as an escape.
    return line.replace(/\p{Surrogate}/gu, (half) => JSON.stringify(half).slice(1, -1)) + "\n";
  });
}

function save() {
  const href = URL.createObjectURL(new Blob(dialogueFile(), { type: "application/jsonl" }));
  const page = decodeURIComponent(location.pathname.split("/").pop()).replace(/\.html?$/i, "");
  Object.assign(make("a", ""), { href, download: `${page}-corrected.jsonl` }).click();
}
