"""Asks the analyst a question, or runs her eval suite."""

import json
from argparse import ArgumentParser

from django.contrib.auth import get_user_model
from django.core.management.base import CommandError
from django.utils import translation

from sandy.analyst import following, past_turns
from sandy.analyst.analysis import question_text
from sandy.analyst.questions import AnalystQuestion, PastTurn, Reply, ReplyOutcome, ToolStep
from sandy.analyst.suite.trials import run_analyst_suite
from sandy.core.money import to_dollars
from sandy.evals.reports import markdown
from sandy.evals.runner import with_settings
from sandy.evals.types import Run
from sandy.llm.availability import usable_model
from sandy.management.base import SandyCommand
from sandy.management.terminal import converse
from sandy.models import Config
from sandy.threads import in_thread
from sandy.type_aliases import RequestUser


class Command(SandyCommand):
    help = "Asks the analyst about Sandy's own data, and shows her tool calls. It spends under the staff ceiling."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("question", nargs="?", help="Leave it out to hold a conversation.")
        parser.add_argument("--user", help="Ask with this staff member's permissions and history.")
        parser.add_argument("--reset", action="store_true", help="Erase that history, and ask only a given question.")
        parser.add_argument("--results", action="store_true", help="Print each tool's whole result.")
        parser.add_argument("--eval", metavar="MODEL", help="Run the analyst's eval suite on this model instead.")

    def handle(self, *args: object, question: str | None, user: str | None, reset: bool, **options: object) -> None:
        if model := options["eval"]:
            self._evaluate(str(model))
            return
        self.user = _staff_member(user) if user else None
        self.earlier: list[PastTurn] = []
        self.prints_results = options["results"]
        if reset:
            if not self.user:
                raise CommandError("--reset needs --user: no history is kept without one.")
            past_turns.reset(self.user)
        if question is not None or not reset:
            converse(question, self._ask)

    @translation.override("en")
    def _evaluate(self, model: str) -> None:
        if usable_model(model) is None:
            raise CommandError(f"The model {model!r} is unknown, or its vendor has no key.")
        run = run_analyst_suite(with_settings(Config.load(), model=model), self._progress)
        self.stdout.write(markdown([run]))
        if errors := [trial.error for trial in run.trials if trial.error]:
            raise CommandError(errors[-1])

    def _progress(self, run: Run) -> None:
        trial = run.trials[-1]
        self.note(f"[{len(run.trials)}/{run.planned}] {trial.task_id}: {trial.status}")

    def _question(self, typed: str) -> AnalystQuestion:
        config = Config.load()
        if self.user:
            return following.load_question(self.user, typed, config.language)
        text, earlier = question_text(typed, self.earlier), tuple(self.earlier)
        return AnalystQuestion(text=text, config=config, may=lambda _: True, language=config.language, history=earlier)

    async def _ask(self, typed: str) -> None:
        question = await in_thread(self._question, typed)
        async for event in following.follow(question, self.user):
            if isinstance(event, ToolStep):
                self._print(self._describe(event))
            elif event.outcome is ReplyOutcome.NO_MODEL:
                raise CommandError(
                    f"{event.text}\nNo model could be used. The rankings in admin need none, "
                    "and `sandy_config model=demo` selects a free stand-in."
                )
            else:
                self.earlier.append(PastTurn(question=question.text, reply=event))
                self._print(_report(event))

    def _describe(self, step: ToolStep) -> str:
        line = f"tool {step.tool} {' '.join(f'{name}={value}' for name, value in step.arguments.items())}".rstrip()
        if step.error:
            return f"{line}: refused: {step.error}"
        return f"{line}\n{json.dumps(step.result, ensure_ascii=False, indent=1)}" if self.prints_results else line

    def _print(self, text: str) -> None:
        # Titles are visitors' words, and must not drive the terminal.
        self.stdout.write("".join(letter for letter in text if letter.isprintable() or letter == "\n"))


def _staff_member(name: str) -> RequestUser:
    users = get_user_model()
    user = users._default_manager.filter(**{users.USERNAME_FIELD: name}).first()
    if not (user and user.has_perm("sandy.view_analystturn")):
        raise CommandError(f"No user named {name!r} may use the analyst.")
    return user


def _report(reply: Reply) -> str:
    text = reply.text
    for figure in reversed(reply.figures):
        if not figure.verified:
            text = f"{text[: figure.end]} [unverified]{text[figure.end :]}"
    lines = ["", text, *(f"{n}. {each['title']} [{each['id']}]" for n, each in enumerate(reply.choices, start=1)), ""]
    sources = (
        f"{reply.text[figure.start : figure.end]} <- {reply.steps[figure.step].tool}: {figure.path}"
        for figure in reply.figures
        if figure.step is not None
    )
    ending = f"{reply.outcome.value}, ${to_dollars(reply.cost):.6f}, {reply.total_ms} ms"
    return "\n".join([*lines, *(f"period: {each}" for each in reply.periods), *dict.fromkeys(sources), ending])
