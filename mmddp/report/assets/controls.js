// Choosing a dialogue, searching, filtering and selecting.

const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((e) => [e.id, e]));
const view = { dialogue: null, selected: null, thread: null, pattern: null, matches: [], match: -1, width: 0 };

const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const filtersLinks = () => ui.relation.value !== "" || ui.errors.checked;
const filtering = () => filtersLinks() || view.pattern !== null;

function linkMatches(link) {
  return (ui.relation.value === "" || link.relation === Number(ui.relation.value))
    && (!ui.errors.checked || ERRORS.includes(link.status));
}

function unitMatches(unit) {
  return (!view.pattern || view.pattern.test(unit.text) || view.pattern.test(unit.speaker ?? ""))
    && (!filtersLinks() || unit.incoming.some(linkMatches));
}

function open(dialogue) {
  if (!dialogue || dialogue === view.dialogue) return;
  stop();
  view.dialogue?.entry.removeAttribute("aria-current");
  dialogue.entry.setAttribute("aria-current", "true");
  dialogue.entry.scrollIntoView({ block: "nearest" });
  Object.assign(view, { dialogue, selected: null });
  history.replaceState(null, "", dialogue.entry.hash);
  editor.picking = null;
  drawRows(dialogue);
  graph.parentElement.scrollTop = 0;
  redraw();
}

/** Draw all that depends on the open dialogue's links. */
function redraw() {
  const { name, units, links, gold, threads } = view.dialogue;
  view.thread = null;
  const found = gold?.filter((link) => link.status !== "missed").length;
  ui.title.textContent = `Dialogue ${name}`;
  ui.summary.textContent = [
    counted(units.length, "utterance"),
    gold ? `${found} of ${counted(gold.length, "gold link")} found` : counted(links.length, "link"),
    counted(threads, "thread"),
  ].join(" · ");
  const buttons = threads > 1 ? Math.min(threads, 26) : 0;
  ui.threads.replaceChildren(...Array.from({ length: buttons }, (_, t) => threadButton(t)));
  ui.legend.hidden = ui.sides.hidden = !gold;
  listRelations();
  drawLabels(view.dialogue);
  layOut();
}

function listRelations() {
  const chosen = ui.relation.value, used = new Set(chosen ? [Number(chosen)] : []);
  for (const { allLinks } of dialogues) for (const link of allLinks) used.add(link.relation);
  const options = relations.map((name, number) => new Option(name, number)).filter((_, n) => used.has(n));
  ui.relation.replaceChildren(ui.relation.firstChild, ...options.sort((a, b) => a.text.localeCompare(b.text)));
  ui.relation.value = chosen;
}

function describe({ entry, gold, units }) {
  const errors = gold ? ` · ${units.filter(hasError).length} wrong` : "";
  entry.lastChild.textContent = counted(units.length, "utterance") + errors;
}

function threadButton(thread) {
  const button = make("button", "", String.fromCharCode(65 + thread));
  button.title = "Show only this thread";
  button.style.setProperty("--thread", threadColour(thread));
  button.onclick = () => {
    view.thread = view.thread === thread ? null : thread;
    [...ui.threads.children].forEach((other, t) => other.ariaPressed = t === view.thread);
    emphasise();
  };
  return button;
}

function layOut() {
  view.width = graph.offsetWidth;
  drawArcs(view.dialogue);
  emphasise();
}

/** Dim what the filters leave out, mark the search, and light the selected utterance's links. */
function emphasise() {
  const { units, allLinks } = view.dialogue;
  const inThread = (unit) => view.thread === null || unit.thread === view.thread;
  const parents = new Set();
  for (const link of allLinks) {
    const shown = linkMatches(link) && inThread(units[link.child]);
    if (shown && filtersLinks() && unitMatches(units[link.child])) parents.add(link.parent);
    link.arc.classList.toggle("dim", !shown);
    link.label.classList.toggle("dim", !shown);
    link.arc.classList.toggle("lit", view.selected === link.child || view.selected === link.parent);
  }
  units.forEach((unit, index) => {
    unit.box.classList.toggle("dim", !(inThread(unit) && (unitMatches(unit) || parents.has(index))));
    unit.row.classList.toggle("selected", index === view.selected);
    highlight(unit.words, unit.text, view.pattern);
    highlight(unit.name, unit.speaker ?? "", view.pattern);
  });
  showEditor();
}

function select(index, block = "nearest") {
  const unit = view.dialogue.units[index];
  if (!unit) return;
  view.selected = index;
  emphasise();
  unit.row.scrollIntoView({ block });
}

/** Find the matching utterances of every dialogue, and list only the dialogues that have one. */
function filter() {
  const words = ui.search.value.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  view.pattern = words ? new RegExp(`(${words.replace(/\s+/g, "\\s+")})`, "i") : null;
  view.matches = [];
  view.match = -1;
  for (const dialogue of dialogues) {
    const before = view.matches.length;
    if (filtering()) {
      dialogue.units.forEach((unit, i) => unitMatches(unit) && view.matches.push([dialogue, i]));
    }
    dialogue.entry.hidden = filtering() && view.matches.length === before;
  }
  ui.matches.hidden = !filtering();
  ui.count.value = counted(view.matches.length, "utterance");
  if (view.dialogue.entry.hidden) open(view.matches[0]?.[0]);
  emphasise();
}

function goToMatch(step) {
  const { matches } = view;
  if (!matches.length) return;
  const here = matches[view.match]?.[0] === view.dialogue;
  const next = here ? view.match + step : Math.max(matches.findIndex(([d]) => d === view.dialogue), 0);
  view.match = (next + matches.length) % matches.length;
  open(matches[view.match][0]);
  select(matches[view.match][1], "center");
  ui.count.value = `${view.match + 1} of ${counted(matches.length, "utterance")}`;
}

function onClick({ target }) {
  const label = target.closest(".label"), box = target.closest(".unit");
  if ((label || box) && editorClick(label?.link, box?.parentElement.index)) return;
  if (label) {
    select(label.link.parent);
  } else if (box && getSelection().isCollapsed) {
    select(box.parentElement.index);
    toggle(view.dialogue.units[view.selected], box.parentElement);
  }
}

function onKey(event) {
  const command = event.ctrlKey || event.metaKey, pressing = [" ", "Enter"].includes(event.key);
  const saving = command && event.key === "s";
  if (event.altKey || (!saving && event.target.closest(pressing ? "input, select, button" : "input, select"))) return;
  const listed = dialogues.filter((d) => !d.entry.hidden), unit = view.dialogue.units[view.selected];
  const action = editorKey(event) ?? (command ? undefined : {
    ArrowDown: () => select((view.selected ?? -1) + 1),
    ArrowUp: () => select((view.selected ?? 1) - 1),
    ArrowRight: () => open(listed[listed.indexOf(view.dialogue) + 1]),
    ArrowLeft: () => open(listed[listed.indexOf(view.dialogue) - 1]),
    " ": () => unit && toggle(unit, unit.row),
    Escape: stop,
    "/": () => ui.search.focus(),
    e: () => setEditing(!editing()),
  }[event.key]);
  if (action) event.preventDefault();
  action?.();
}
