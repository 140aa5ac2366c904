// Drawing one dialogue. Users' text reaches the page only as text nodes.

const SPEAKER_COLOURS = [
  "#0b62a4", "#b8500a", "#13795b", "#9c3587", "#7a6a00", "#5246b5", "#b3261e", "#00697a",
];
const THREAD_COLOURS = ["#32475b", "#0f8b8d", "#8a5a2b", "#7d5ba6", "#b0476b", "#5f7d1e"];
const NEUTRAL = "#8c959f";
const LABELS_WIDTH = 186, LANE = 9, CORNER = 7;
const graph = document.getElementById("graph");

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function threadColour(thread) {
  return thread === undefined ? NEUTRAL : THREAD_COLOURS[thread % THREAD_COLOURS.length];
}

function clock(seconds) {
  const whole = Math.floor(Math.max(seconds, 0)), two = (n) => String(n).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

function drawLabel(link) {
  const name = relations[link.relation] ?? "link";
  link.label = make("span", `label ${link.status}`, make("span", "", name));
  if (link.score !== null) link.label.append(make("span", "faint", link.score.toFixed(2)));
  link.label.classList.toggle("disputed", Boolean(link.dispute));
  const note = link.dispute ?? link.status;
  link.label.title = `${link.parent} → ${link.child}: ${name} ${note && `(${note})`}`;
  link.label.link = link;
  return link.label;
}

function drawRow(unit, index, colour) {
  unit.name = make("bdi", "speaker", unit.speaker ?? "");
  unit.words = make("bdi", "text", unit.text);
  const notes = (unit.notes ?? []).map((note) => make("div", "faint", note));
  const said = make("div", "said", unit.speaker ? unit.name : "", unit.words, ...notes);
  unit.box = make("div", "unit", make("span", "index", index), said);
  unit.box.tabIndex = -1;
  unit.box.style.cssText = `--speaker: ${colour}`;
  if (unit.picture) {
    const source = { loading: "lazy", alt: "", src: `data:image/webp;base64,${unit.picture}` };
    said.before(Object.assign(make("img", ""), source));
  }
  const playable = Boolean(unit.sound || unit.film);
  unit.box.classList.toggle("playable", playable);
  if (playable || "start" in unit) {
    unit.box.append(make("span", "time faint", "start" in unit ? clock(unit.start) : ""));
  }
  unit.row = make("div", "row", make("div", "labels"), unit.box, make("div", "labels gold"));
  unit.drawn = {};
  unit.row.index = index;
  return unit.row;
}

function drawRows({ units }) {
  const speakers = [...new Set(units.map((unit) => unit.speaker).filter(Boolean))];
  const colours = new Map(speakers.map((s, i) => [s, SPEAKER_COLOURS[i % SPEAKER_COLOURS.length]]));
  graph.style.setProperty("--digits", Math.max(String(units.length - 1).length, 1.6));
  const rows = new DocumentFragment();
  units.forEach((unit, i) => rows.append(drawRow(unit, i, colours.get(unit.speaker) ?? NEUTRAL)));
  graph.replaceChildren(shape("svg", {}), rows);
}

/** Only rows whose links have changed are touched, so that editing a long dialogue is quick. */
function drawLabels({ units, links, gold }) {
  for (const [name, side] of [["--left", links], ["--right", gold ?? []]]) {
    assignLanes(side, units.length);
    const lanes = side.reduce((most, link) => Math.max(most, link.lane + 1), 0);
    graph.style.setProperty(name, `${lanes && LABELS_WIDTH + LANE * lanes}px`);
  }
  for (const unit of units) {
    const { incoming, thread, drawn, row } = unit, statuses = incoming.map((link) => link.status).join();
    if (!drawn.incoming || drawn.thread !== thread) unit.box.style.setProperty("--thread", threadColour(thread));
    if (drawn.statuses !== statuses || drawn.incoming.length !== incoming.length || incoming.some((link, i) => link !== drawn.incoming[i])) {
      const labels = (side) => incoming.filter((link) => link.side === side).map(drawLabel);
      row.firstChild.replaceChildren(...labels("left"));
      row.lastChild.replaceChildren(...labels("right"));
    }
    unit.drawn = { incoming, thread, statuses };
  }
}

/** An arc leaves the foot of its parent, runs down its lane and enters its child by its label. */
function drawArcs({ units, allLinks }) {
  const origin = graph.getBoundingClientRect();
  const boxes = units.map((unit) => unit.box.getBoundingClientRect());
  const labels = allLinks.map((link) => link.label.getBoundingClientRect());
  const arcs = new DocumentFragment();
  allLinks.forEach((link, i) => {
    const out = link.side === "left" ? -1 : 1;
    const edge = boxes[link.parent][link.side] - origin.left;
    const from = boxes[link.parent].bottom - 8 - origin.top;
    const to = (labels[i].top + labels[i].bottom) / 2 - origin.top;
    const lane = edge + out * (LABELS_WIDTH + LANE * link.lane), turn = lane - out * CORNER;
    const bend = Math.sign(to - from) * CORNER, back = edge + out * 8;
    link.arc = shape("g", { class: `arc ${link.status} ${link.dispute ? "disputed" : ""}` });
    if (link.score !== null) link.arc.style.setProperty("--score", Math.min(Math.max(link.score, 0), 1));
    link.arc.append(
      shape("path", {
        d: `M${edge} ${from}H${turn}Q${lane} ${from} ${lane} ${from + bend}`
          + `V${to - bend}Q${lane} ${to} ${turn} ${to}H${back}`,
      }),
      shape("circle", { cx: edge + out * 3, cy: from, r: 2.5 }),
      shape("polygon", { points: `${edge + out},${to} ${back},${to - 3.5} ${back},${to + 3.5}` }),
    );
    // Errors go underneath, or one would colour a stem that it shares with correct links.
    arcs[ERRORS.includes(link.status) ? "prepend" : "append"](link.arc);
  });
  graph.firstChild.replaceChildren(arcs);
  graph.style.setProperty("--width", `${origin.width}px`);
}

/** Show the text with whatever matches `pattern` marked. */
function highlight(element, text, pattern) {
  const parts = pattern ? text.split(pattern) : [text];
  if (parts.length > 1 || element.childElementCount) {
    element.replaceChildren(...parts.map((part, i) => i % 2 ? make("mark", "", part) : part));
  }
}
