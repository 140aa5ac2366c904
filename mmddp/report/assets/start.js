// Wiring the page up.

restoreEdits();
dialogues.forEach((dialogue, position) => {
  const entry = make("a", "", make("bdi", "", dialogue.name), make("span", "faint"));
  dialogue.entry = Object.assign(entry, { href: `#${position}` });
  describe(dialogue);
  ui.dialogues.append(entry);
});
ui.dialogues.hidden = dialogues.length < 2;
ui["errors-label"].hidden = !dialogues.some((dialogue) => dialogue.gold);

if (dialogues.length) {
  const openAddressed = () => open(dialogues[Number(location.hash.slice(1))] ?? dialogues[0]);
  addEventListener("hashchange", openAddressed);
  addEventListener("keydown", onKey);
  graph.onclick = onClick;
  ui.search.oninput = ui.relation.onchange = ui.errors.onchange = filter;
  ui.search.addEventListener("keydown", (e) => e.key === "Enter" && goToMatch(e.shiftKey ? -1 : 1));
  ui.previous.onclick = () => goToMatch(-1);
  ui.next.onclick = () => goToMatch(1);
  openAddressed();
  startEditor();
  new ResizeObserver(() => graph.offsetWidth !== view.width && layOut()).observe(graph);
}
