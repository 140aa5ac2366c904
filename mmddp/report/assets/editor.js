// The panel and keys with which the selected utterance's links are corrected.
// `picking` is set while a parent is being chosen, for a new link or in place of an old one.

const editor = { link: null, picking: null };
const editing = () => !ui.editor.hidden;
const doubt = (link) => (link.dispute ? -Infinity : link.score);

function setEditing(on) {
  ui.editor.hidden = !on;
  ui.edit.ariaPressed = on;
  editor.picking = null;
  showEditor();
}

/** The disputed links of every dialogue, then those with a score, least confident first. */
function unchecked() {
  return dialogues
    .flatMap((dialogue) => dialogue.links.filter((k) => doubt(k) !== null).map((link) => ({ dialogue, link })))
    .sort((a, b) => doubt(a.link) - doubt(b.link) || 0);
}

function goToDoubt(step) {
  const queue = unchecked(), here = queue.findIndex(({ link }) => link === editor.visited);
  if (!queue.length) return showEditor("Every link has been checked.");
  const { dialogue, link } = queue.at((here < 0 ? 0 : here + step) % queue.length);
  editor.visited = link;
  goTo(dialogue, link.child, link.parent);
}

function goTo(dialogue, child, parent) {
  open(dialogue);
  editor.picking = null;
  editor.link = ownLinks(dialogue, child).find((link) => link.parent === parent);
  const { top, bottom } = dialogue.units[child].row.getBoundingClientRect();
  select(child, top < innerHeight / 4 || bottom > innerHeight ? "center" : "nearest");
}

function showEdit(edit, parent) {
  if (!edit) return;
  const dialogue = dialogues[edit[0]];
  analyse(dialogue);
  if (dialogue === view.dialogue) redraw();
  describe(dialogue);
  goTo(dialogue, edit[1], parent);
}

/** Put a checked link, which has no score and no dispute, in place of `old`. Either may be null. */
function replaceLink(child, old, fields) {
  const links = ownLinks(view.dialogue, child);
  const checked = fields && { relation: null, ...old, ...fields, child, score: null, votes: null, dispute: null };
  const after = old ? links.map((link) => (link === old ? checked : link)) : [...links, checked];
  const edit = [dialogues.indexOf(view.dialogue), child, after.filter(Boolean).map(asRow)];
  showEdit(change(edit), checked?.parent);
}

function startPicking(link) {
  editor.picking = { child: view.selected, link };
  select(link?.parent ?? Math.max(view.selected - 1, 0));
}

function pick(parent) {
  const { child, link } = editor.picking, why = objection(view.dialogue, parent, child, link);
  if (why) return showEditor(why);
  replaceLink(child, link, { parent });
  if (!link) ui.naming.focus();
}

function relabel(relation) {
  ui.naming.value = "";
  ui.naming.blur();
  replaceLink(view.selected, editor.link, { relation });
}

// Each action is possible if its first function says so.
const hasLink = () => editor.link && !editor.picking;
const ACTIONS = {
  add: [() => view.selected !== null && !editor.picking, () => startPicking(null)],
  move: [hasLink, () => startPicking(editor.link)],
  keep: [hasLink, () => replaceLink(view.selected, editor.link, {})],
  remove: [hasLink, () => replaceLink(view.selected, editor.link, null)],
  naming: [hasLink, () => ui.naming.focus()],
  doubt: [() => true, () => goToDoubt(1)],
  undo: [() => edits.done.length, () => showEdit(undo())],
  redo: [() => edits.undone.length, () => showEdit(redo())],
  save: [() => true, save],
};
const act = (name) => () => ACTIONS[name][0]() && ACTIONS[name][1]();

function editorKey({ key, ctrlKey, metaKey, shiftKey }) {
  if (!editing()) return;
  if (ctrlKey || metaKey) {
    return { z: act(shiftKey ? "redo" : "undo"), y: act("redo"), s: save }[key.toLowerCase()];
  }
  if (editor.picking) {
    const { child, link } = editor.picking;
    return { Enter: () => pick(view.selected), Escape: () => goTo(view.dialogue, child, link?.parent) }[key];
  }
  const links = ownLinks(view.dialogue, view.selected), other = links[(links.indexOf(editor.link) + 1) % links.length];
  return {
    a: act("add"), m: act("move"), k: act("keep"), r: act("naming"), n: act("doubt"),
    d: act("remove"), Delete: act("remove"), Backspace: act("remove"),
    N: () => goToDoubt(-1),
    l: () => other && goTo(view.dialogue, other.child, other.parent),
  }[key];
}

/** Whether the editor took a click on a label or an utterance. */
function editorClick(link, index) {
  if (!editing()) return false;
  if (editor.picking) pick(link?.child ?? index);
  else if (link?.side === "left") goTo(view.dialogue, link.child, link.parent);
  else return false;
  return true;
}

function linkButton(link) {
  const parent = view.dialogue.units[link.parent];
  const button = make(
    "button", "choice", make("b", "", `${link.parent} → ${link.child} ${relations[link.relation] ?? "no relation"}`),
    make("bdi", "faint quoted", parent.text), link.dispute ? make("span", "votes", link.dispute) : "",
  );
  button.ariaPressed = link === editor.link;
  button.onclick = () => goTo(view.dialogue, link.child, link.parent);
  return button;
}

function showEditor(message = "") {
  graph.querySelector(".label.chosen")?.classList.remove("chosen");
  graph.classList.toggle("picking", Boolean(editor.picking));
  if (!editing()) return;
  const child = editor.picking?.child ?? view.selected, links = ownLinks(view.dialogue, child);
  if (!links.includes(editor.link)) editor.link = links[0];
  editor.link?.label.classList.add("chosen");
  ui.prompt.textContent = editor.picking ? `Click the parent of ${child}, or use ↑ ↓ and Enter. Esc cancels.`
    : child === null ? "Select an utterance." : `Utterance ${child} has ${counted(links.length, "parent")}.`;
  ui.objection.textContent = message || (edits.kept ? "" : "This browser is not keeping edits. Save before you leave.");
  ui.links.replaceChildren(...links.map(linkButton));
  ui.progress.value = `${counted(edits.done.length, "edit")} · ${counted(unchecked().length, "link")} unchecked`;
  for (const [name, [possible]] of Object.entries(ACTIONS)) ui[name].disabled = !possible();
  showRelations();
}

/** List the relations that the typed letters fit. The best fit is first, for Enter to choose. */
function showRelations() {
  const typed = ui.naming.value.toLowerCase().replace(/[\s_-]/g, "");
  const fit = (name) => {
    const words = name.toLowerCase().split(/[\s_-]+/), whole = words.join("");
    return [whole.startsWith(typed), words.map((w) => w[0]).join("") === typed, whole.includes(typed)].indexOf(true);
  };
  const fitting = [...relations.keys()].filter((number) => fit(relations[number]) >= 0);
  ui.meanings.replaceChildren(...fitting.sort((a, b) => fit(relations[a]) - fit(relations[b])).map((number) => {
    const [meaning, example] = definitions[number] ?? ["This corpus's own relation.", ""];
    const button = make("button", "choice", make("b", "", relations[number]), make("span", "", meaning), make("i", "faint", example));
    button.ariaPressed = editor.link?.relation === number;
    button.onclick = () => hasLink() && relabel(number);
    return button;
  }));
}

function startEditor() {
  ui.edit.onclick = () => setEditing(!editing());
  for (const name of Object.keys(ACTIONS)) ui[name].onclick = act(name);
  // A clicked button must not keep the focus, or Enter and Space would press it again.
  for (const part of [ui.editor, ui.edit]) part.onmousedown = (e) => e.target.closest("button") ? e.preventDefault() : null;
  ui.naming.oninput = showRelations;
  ui.naming.onkeydown = ({ key }) => {
    if (key === "Enter" && ui.naming.value) ui.meanings.firstChild?.click();
    if (key === "Escape") Object.assign(ui.naming, { value: "" }).blur();
    showRelations();
  };
  addEventListener("storage", ({ key }) => {
    if (key !== STORAGE_KEY) return;
    restoreEdits();
    editor.picking = null;
    dialogues.forEach(describe);
    redraw();
  });
  addEventListener("beforeunload", (event) => edits.done.length && !edits.kept && event.preventDefault());
  setEditing(edits.done.length > 0 || dialogues.some(({ links }) => links.some((link) => link.dispute)));
}
