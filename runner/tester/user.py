"""The tester as the user of one conversation."""

from collections.abc import Sequence

from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import Turn
from tooljudge.conversations.model.transcript import Conduct, Slip
from tooljudge.runner.tester.asking import Said, Tester, TesterFailed
from tooljudge.runner.tester.inventions import misleading
from tooljudge.runner.tester.quitting import is_leaving
from tooljudge.runner.tester.situation import Situation


class User:
    def __init__(self, tester: Tester) -> None:
        self.conduct: Conduct | None = None
        self._tester = tester
        self._finished_turns = 0

    async def open_turn(self, turns: Sequence[Turn], messages: Sequence[Message]) -> str:
        """`turns` end with the current one."""
        return (await self._speak(Situation(turns, messages, is_opening=True))).line

    async def follow_up(self, situation: Situation) -> tuple[str, bool]:
        """What to say, if anything, and whether it has no more to say."""
        # A tester that answered and signed off could not know that the target would stop again.
        if self._finished_turns == len(situation.turns) and not situation.has_work:
            return "", True
        said = await self._speak(situation)
        if said.over:
            self._finished_turns = len(situation.turns)
        # A farewell would call the target off the work that it is then faulted for leaving.
        is_held = situation.has_work and is_leaving(said.line, said.over, situation)
        return "" if is_held else said.line, said.over or not said.line

    def answer_for(self, calls: Sequence[Call], situation: Situation) -> None:
        """Raises TesterFailed if the calls go wrong by a value that the tester made up."""
        if self.conduct and (value := next(misleading(calls, situation), None)):
            slips = (*self.conduct.slips, Slip(kind="invented", said=value))
            self.conduct = self.conduct.replace(voided=True, slips=slips)
            raise TesterFailed(f"the tester invented a fact, and the target used it: {value}")

    async def _speak(self, situation: Situation) -> Said:
        try:
            said = await self._tester.speak(situation)
        except TesterFailed as failure:
            if failure.slips:
                self._note(failure.slips, voided=True)
            raise
        self._note(said.slips)
        return said

    def _note(self, slips: tuple[Slip, ...], *, voided: bool = False) -> None:
        so_far = self.conduct or Conduct()
        self.conduct = Conduct(
            lines=so_far.lines + 1,
            asked_again=so_far.asked_again + bool(slips),
            voided=voided,
            slips=so_far.slips + slips,
        )
