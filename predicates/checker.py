"""Compiles each kind of rule and checks what it names, gathering every problem with its file and line."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ledger.errors import InvalidInput, Problem, did_you_mean
from ledger.intake import check_value, metric_name
from ledger.record.facts import SIGNALS
from ledger.record.params import StageMap
from ledger.record.schema import FIELDS, INDICES
from ledger.record.variables import Variable
from predicates.file_names import (
    DELIVERY,
    FLAGS,
    MEETINGS,
    PARAMS,
    PEOPLE,
    PLAYBOOK,
    PLAYS,
    QUESTIONS,
    STAGE_MAP,
)
from predicates.files import EditableFile, Model, Place
from predicates.language import Predicate, RuleError, compile_rule
from predicates.playbook import Playbook
from predicates.rules import Clause, Flag, Gate, Play, Question
from predicates.shapes import (
    TODAY,
    ClauseShape,
    DeliveryFile,
    FlagsFile,
    GatesFile,
    MeetingsFile,
    ParamsFile,
    PeopleFile,
    PlaysFile,
    QuestionsFile,
)
from predicates.telemetry import OF_A_READING, TELEMETRY_FIELDS, TelemetryRule

_OF_TEXT = [name for name, spec in FIELDS.items() if spec.kind in ("prose", "list", "figure")]
Variables = Mapping[str, Variable]


def play_variable(play: str) -> tuple[str, Variable]:
    states = ("not_due", "due", "exited")
    return f"play.{play}", Variable("text", lambda facts: facts.verdicts["plays"][play], choices=states)


class Checker:
    def __init__(self, files: Mapping[str, EditableFile]) -> None:
        self.files = files
        self.problems: list[Problem] = []

    def refuse(self, file: str, place: Place, message: str, label: str | None = None) -> None:
        self.problems.append(self.files[file].problem(place, message, label))

    def shape(self, file: str, model: type[Model]) -> Model | None:
        try:
            return self.files[file].load(model)
        except InvalidInput as invalid:
            self.problems += invalid.problems
            return None

    def rule(self, file: str, place: Place, label: str, rule: Any, variables: Variables) -> Predicate:
        try:
            return compile_rule(rule, variables)
        except RuleError as error:
            self.refuse(file, [*place, *error.path], str(error), label)
            return compile_rule(False, {})  # Never run: the load fails once the other rules have been checked.

    def clauses(
        self, file: str, place: Place, owner: str, shapes: list[ClauseShape], variables: Variables
    ) -> tuple[Clause, ...]:
        self.unique(file, place, [shape.name for shape in shapes])
        return tuple(
            Clause(
                it.name,
                self.rule(file, [*place, n, "when"], f"{owner}, clause {it.name}", it.when, variables),
                it.missing,
            )
            for n, it in enumerate(shapes)
        )

    def gates(self, name: str, file: GatesFile, variables: Variables) -> tuple[Gate, ...]:
        return tuple(
            Gate(
                gate.id,
                gate.version,
                gate.from_team,
                gate.to_team,
                self.clauses(name, ["gates", n, "clauses"], f"gate {gate.id}", gate.clauses, variables),
                self.rule(name, ["gates", n, "waived_when"], f"gate {gate.id}", gate.waived_when, variables),
                gate.waived_because,
            )
            for n, gate in enumerate(file.gates)
        )

    def plays(self, file: PlaysFile, for_exits: Variables, for_edges: Variables) -> tuple[Play, ...]:
        self.unique(PLAYS, ["plays"], [play.id for play in file.plays])
        for_due = dict(for_exits)
        plays = []
        for n, play in enumerate(file.plays):
            label = f"play {play.id}"
            if (play.stage is None) == (play.edge is None):
                self.refuse(PLAYS, ["plays", n], "give it either a `stage` or an `edge`.", label)
            due = self.rule(PLAYS, ["plays", n, "due"], label, play.due, for_edges if play.edge else for_due)
            exits = self.clauses(PLAYS, ["plays", n, "exits"], label, play.exits, for_edges if play.edge else for_exits)
            plays.append(Play(play, due, exits))
            if not play.edge:
                for_due.update([play_variable(play.id)])
        return tuple(plays)

    def flags(self, file: FlagsFile, variables: Variables) -> tuple[Flag, ...]:
        self.unique(FLAGS, ["flags"], [flag.id for flag in file.flags])
        return tuple(
            Flag(
                flag,
                self.rule(FLAGS, ["flags", n, "when"], f"flag {flag.id}", flag.when, variables),
                self.rule(FLAGS, ["flags", n, "clears_when"], f"flag {flag.id}", flag.clears_when, variables),
            )
            for n, flag in enumerate(file.flags)
        )

    def questions(self, file: QuestionsFile, variables: Variables) -> tuple[Question, ...]:
        self.unique(QUESTIONS, ["questions"], [it.id for it in file.questions])
        self.among(QUESTIONS, ["confirm"], file.confirm, FIELDS, "a field")
        for n, question in enumerate(file.questions):
            self.among(QUESTIONS, ["questions", n, "field"], [question.field], FIELDS, "a field")
            if question.choices_from:
                self.among(QUESTIONS, ["questions", n, "field"], [question.field], _OF_TEXT, "a field of free text")
            for label, value in question.choices.items() if question.field in FIELDS else ():
                try:
                    if value is not False:
                        check_value(question.field, "2027-01-04" if value == TODAY else value)
                except InvalidInput as invalid:
                    self.refuse(QUESTIONS, ["questions", n, "choices", label], invalid.problems[0].message)
        return tuple(
            Question(it, self.rule(QUESTIONS, ["questions", n, "when"], f"question {it.id}", it.when, variables))
            for n, it in enumerate(file.questions)
        )

    def check_playbook(self, playbook: Playbook, file: PlaysFile) -> None:
        exits = {play.id: [clause.name for clause in play.exits] for play in file.plays}
        self.among(PLAYBOOK, ["plays"], playbook.plays, exits, "a play")
        for play, coached in playbook.plays.items():
            if play in exits:
                self.among(PLAYBOOK, ["plays", play, "clauses"], coached.clauses, exits[play], "an exit of this play")
                self.among(PLAYBOOK, ["plays", play, "ask"], coached.ask, exits[play], "an exit of this play")

    def telemetry(self, file: DeliveryFile) -> dict[str, list[TelemetryRule]]:
        self.unique(DELIVERY, ["rules"], [it.id for it in file.rules])
        found: dict[str, list[TelemetryRule]] = {}
        for n, it in enumerate(file.rules):
            label, is_signal = f"rule {it.id}", it.field == "renewalRisk.signals"
            self.among(DELIVERY, ["rules", n, "field"], [it.field], TELEMETRY_FIELDS, "a field that readings fill")
            if it.field in TELEMETRY_FIELDS and (it.field in _OF_TEXT) != bool(it.says):
                self.refuse(DELIVERY, ["rules", n], f"{it.field} {'takes no' if it.says else 'needs a'} `says`.", label)
            if is_signal and "{" in (it.says or ""):
                self.refuse(DELIVERY, ["rules", n, "says"], "a signal says the same whatever the reading.", label)
            if it.clears_when is not None and not is_signal:
                self.refuse(DELIVERY, ["rules", n, "clears_when"], "only a signal clears.", label)
            when, clears_when = (
                self.rule(DELIVERY, ["rules", n, name], label, True if rule is None else rule, OF_A_READING)
                for name, rule in (("when", it.when), ("clears_when", it.clears_when))
            )
            found.setdefault(metric_name(it.metric), []).append(TelemetryRule(it, when, clears_when))
        return found

    def check_seeds(self, file: DeliveryFile) -> None:
        for n, seed in enumerate(file.seeds):
            self.among(DELIVERY, ["seeds", n, "from_field"], [seed.from_field], FIELDS, "a field")
            self.among(DELIVERY, ["seeds", n, "field"], [seed.field], _OF_TEXT, "a field of free text")

    def check_meetings(self, file: MeetingsFile, gates: list[str]) -> None:
        yes_no = [name for name, spec in FIELDS.items() if spec.is_yes_no]
        for n, sign in enumerate(file.signs):
            self.among(MEETINGS, ["signs", n, "field"], [sign.field], yes_no, "a yes-or-no field")
            self.among(MEETINGS, ["signs", n, "after_gate"], filter(None, [sign.after_gate]), gates, "a gate")

    def check_params(self, file: ParamsFile) -> None:
        self.among(PARAMS, ["by_stage"], file.by_stage, file.params, "a parameter")
        self.among(PARAMS, ["record", "indices"], file.record.indices, INDICES, "an index")
        for index in INDICES:
            place = ["record", "indices", index]
            own = [name for name in (*FIELDS, *SIGNALS) if name.partition(".")[0] == index.partition(".")[0]]
            self.among(PARAMS, place, file.record.indices.get(index, ()), own, "in this index's own namespace")
            if index not in file.record.indices:
                self.refuse(PARAMS, place, "this index has no formula.")

    def check_people(self, file: PeopleFile, gates: list[str]) -> None:
        self.among(PEOPLE, ["receivers"], file.receivers, gates, "a gate")
        self.among(PEOPLE, ["always_ask"], file.always_ask, gates, "a gate")
        self.unique(PEOPLE, ["moves"], [*(move.id for move in file.moves), *dict.fromkeys(gates)])
        self.unique(PEOPLE, ["moves"], [move.gate for move in file.moves if move.on and move.gate])
        if file.md_after_working_days < file.manager_after_working_days:
            self.refuse(PEOPLE, ["md_after_working_days"], "this may not be less than `manager_after_working_days`.")
        for n, move in enumerate(file.moves):
            self.among(PEOPLE, ["moves", n, "gate"], filter(None, [move.gate]), gates, "a gate")
            if (move.gate is None) == (move.when is None):
                self.refuse(PEOPLE, ["moves", n], "give it either a `gate` or a `when`.", f"move {move.id}")

    def check_stage_map(self, stages: StageMap, gates: list[str], plays: list[str], flags: list[str]) -> None:
        tables = [(["stages"], stages.stages)]
        for name, pipeline in stages.pipelines.items():
            tables.append((["pipelines", name, "stages"], pipeline.stages))
            self.among(
                STAGE_MAP,
                ["pipelines", name, "profile"],
                filter(None, [pipeline.profile]),
                stages.profiles,
                "a profile",
            )
        for place, table in tables:
            for name, stage in table.items():
                self.among(STAGE_MAP, [*place, name, "inherits"], filter(None, [stage.inherits]), gates, "a gate")
        for name, profile in stages.profiles.items():
            self.among(STAGE_MAP, ["profiles", name, "without_gates"], profile.without_gates, gates, "a gate")
            self.among(STAGE_MAP, ["profiles", name, "without_plays"], profile.without_plays, plays, "a play")
            self.among(STAGE_MAP, ["profiles", name, "without_flags"], profile.without_flags, flags, "a flag")

    def among(self, file: str, place: Place, names: Iterable[str], known: Collection[str], what: str) -> None:
        for name in names:
            if name not in known:
                hint = did_you_mean(name, known) or f" Known: {', '.join(known)}."
                self.refuse(file, [*place, name], f"{name!r} is not {what}.{hint}", ".".join(map(str, place)))

    def unique(self, file: str, place: Place, names: list[str]) -> None:
        seen = set()
        for n, name in enumerate(names):
            if name in seen:
                self.refuse(file, [*place, n], f"{name!r} is used twice. Rename one.")
            seen.add(name)
