import mmddp
from mmddp.cli.options import AsJson, Cdus, Columns, Files, ReportFolder, SplitAt
lazy from mmddp.cli.inputs import Selection
lazy from mmddp.cli.output import present
lazy from mmddp.dialogue import mark_partial
lazy from mmddp.report.corpus import corpus_report


def stats(
    files: Files,
    column: Columns = None,
    split_at: SplitAt = None,
    cdus: Cdus = "head",
    as_json: AsJson = False,
    report: ReportFolder = None,
) -> None:
    """Describe a corpus: its size, problems, speakers, lengths, distances and labels."""
    selection = Selection(column, split_at, cdus=cdus)
    corpora = {str(path): mark_partial(selection.read([path])) for path in files}
    each = {name: mmddp.stats(dialogues) for name, dialogues in corpora.items()}
    everything = [dialogue for dialogues in corpora.values() for dialogue in dialogues]
    total = mmddp.stats(everything) if len(each) > 1 else each[str(files[0])]
    present(corpus_report(total, each), as_json, report)
