"""The panel that edits the selected step or, with none selected, the benchmark's settings."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.gui.design.input_facts import InputFacts
from benchdesk.gui.design.try_box import TryBox
from benchdesk.gui.document import Document
from benchdesk.gui.forms.context import Context, Vocabulary
from benchdesk.gui.forms.form import Form
from benchdesk.gui.table import Table, Text
from benchdesk.gui.widgets import button, column, label, offer, panel, row, say
from benchdesk.plan import editing
from benchdesk.plan.fields import Value
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import Step, StepPath
from benchdesk.plan.settings import SETTINGS
from benchdesk.units import counted

_SENT_LENGTH = 400


class Inspector(QWidget):
    def __init__(self, document: Document, try_box: TryBox, facts: InputFacts) -> None:
        super().__init__()
        self._document, self._try_box = document, try_box
        self.facts = facts
        self._vocabulary = Vocabulary(self)
        self._title = label(role="title")
        self._help = label(role="muted", wrap=True)
        self._problems = label(wrap=True)
        self._kinds = QMenu()
        self._kinds.aboutToShow.connect(self._offer_kinds)
        self._change = button("Change to", self._kinds)
        self.form = Form()
        self.form.edited.connect(self._edited)
        self.files = Table("The loop's files")
        self._sent_title, self._sent = label("Will send", "heading"), label(role="muted", wrap=True)
        content = column(
            row(self._title, None, self._change),
            self._help,
            4,
            self.form,
            self._problems,
            self.files,
            self._sent_title,
            self._sent,
            facts,
            None,
            margin=16,
        )
        self.setLayout(column(panel(content, "Selected step"), try_box, spacing=0))
        self.setMinimumWidth(340)
        for signal in (document.changed, document.selected):
            signal.connect(self._show)
        document.checked.connect(self._show_findings)
        self.files.chosen.connect(lambda: facts.display((self.files.current or [None])[0]))

    @property
    def _selected(self) -> tuple[StepPath, Step] | None:
        selection = self._document.state.selection
        if len(selection) != 1:
            return None
        return selection[0], editing.at(self._document.benchmark.steps, selection[0])

    def _show(self) -> None:
        document, selected = self._document, self._selected
        self.setEnabled(not document.state.unread)
        self._change.setVisible(selected is not None)
        context = Context(document.entry_for, (), self._vocabulary)
        if selected:
            path, step = selected
            kind = KINDS.get(step.kind)
            texts = (kind.title, kind.help) if kind else ("Unknown step", "Change it or delete it.")
            fields = (
                [each for each in kind.fields.values() if each.name != "disabled"] if kind else []
            )
            variables = editing.variables(document.benchmark.steps, path)
            self.form.display(fields, step.values, replace(context, variables=variables))
        elif count := len(document.state.selection):
            texts = (counted(count, "step"), "Move, wrap, copy or delete them together.")
            self.form.display([], {}, context)
        else:
            texts = ("Settings", "These hold for the whole benchmark. Select a step to edit it.")
            self.form.display(SETTINGS.values(), document.benchmark.settings, context)
        self._title.setText(texts[0])
        self._help.setText(texts[1])
        self._show_findings()

    def _show_findings(self) -> None:
        outline, path = self._document.outline, self._selected[0] if self._selected else ()
        self._try_box.offer(path)
        problems = outline.problems.get(path, [])[:5] if outline and path else []
        role = "error" if any(each.error for each in problems) else "warning"
        say(self._problems, "\n".join(f"{each.message} {each.fix}" for each in problems), role)
        pairing = outline.loops.get(path) if outline else None
        self.files.setVisible(pairing is not None)
        if pairing:
            paired = bool(self._selected and self._selected[1].values.get("queries"))
            headers = ("File", "Its queries") if paired else ("File",)
            self.files.fill(headers, pairing.rows, lambda pair: _pair_cells(pair, paired))
            self.files.fit(8)
        loads = [a for a in outline.actions(path) if a.task == "load"] if outline else []
        first = pairing.rows[0][0] if pairing else None
        self.facts.display(Path(loads[0].argument) if loads else first)
        if outline and path:
            self._vocabulary.use(outline.loaded_before(path))
        say(self._sent, self._will_send(path))
        self._sent_title.setVisible(bool(self._sent.text()))

    def _will_send(self, path: StepPath) -> str:
        outline = self._document.outline
        if outline is None or not (actions := outline.actions(path)):
            return ""
        from benchdesk.run.job import will_send

        action = actions[0]
        engines: dict[str, list[str]] = {}
        for engine in outline.job.engines:
            try:
                sent = will_send(engine, action)
            except (UnsupportedError, BenchdeskError) as error:
                sent = f"Nothing. {error}"
            if action.task == "load" and sent == action.argument:
                sent = f"{action.input}, converted beforehand if need be"
            engines.setdefault(sent[:_SENT_LENGTH] + "…" * bool(sent[_SENT_LENGTH:]), []).append(
                engine.name
            )
        return "\n\n".join(f"To {', '.join(names)}:\n{sent}" for sent, names in engines.items())

    def _edited(self, name: str, value: Value) -> None:
        document = self._document
        benchmark = document.benchmark
        if selected := self._selected:
            path, step = selected
            edit = editing.put(benchmark.steps, path, editing.with_value(step, name, value))
            document.edit(f"Change {KINDS[step.kind].fields[name].title}", edit, (path, name))
        else:
            settings = editing.changed(benchmark.settings, name, value)
            document.change(
                f"Change {SETTINGS[name].title}", replace(benchmark, settings=settings), name
            )

    def _offer_kinds(self) -> None:
        self._kinds.clear()
        if selected := self._selected:
            for name, kind in KINDS.items():
                if kind.loop == editing.is_loop(selected[1]) and name != selected[1].kind:
                    offer(self._kinds, kind.title, self._change_kind, name)

    def _change_kind(self, kind: str) -> None:
        if selected := self._selected:
            path, step = selected
            edit = editing.put(self._document.benchmark.steps, path, editing.with_kind(step, kind))
            self._document.edit(f"Change to {KINDS[kind].title}", edit)


def _pair_cells(pair: tuple[Path | None, Path | None], paired: bool) -> list[Text]:
    colour = "warning" if paired and not all(pair) else ""
    return [Text(file.name if file else "⚠ no partner", colour, str(file or "")) for file in pair]
