"""The tester as the user of one conversation."""

from collections.abc import Sequence

from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Turn
from tooljudge.conversations.model.transcript import Conduct, Slip
from tooljudge.runner.tester.asking import Said, Tester, TesterFailed
from tooljudge.runner.tester.quitting import open_question
from tooljudge.runner.tester.situation import Situation


class User:
    """Each method's `turns` ends with the current one."""

    def __init__(self, tester: Tester) -> None:
        self.conduct: Conduct | None = None
        self._tester = tester
        self._finished_turns = 0

    async def open_turn(self, turns: Sequence[Turn], messages: Sequence[Message]) -> str:
        return (await self._speak(Situation(turns, messages, is_opening=True))).line

    async def follow_up(
        self, turns: Sequence[Turn], messages: Sequence[Message], *, is_last: bool
    ) -> tuple[str, bool]:
        """What to say, if anything, and whether it has no more to say."""
        situation = Situation(turns, messages, is_last=is_last)
        # A tester that answered and signed off could not know that another question would come.
        if self._finished_turns == len(turns) and not open_question(situation):
            return "", True
        said = await self._speak(situation)
        if said.over:
            self._finished_turns = len(turns)
        return said.line, said.over or not said.line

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
