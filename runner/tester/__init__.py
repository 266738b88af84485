"""The tester: a model that does what a person at the keyboard would.

It is shown its goal, its facts and the visible dialogue, and never what is expected.
"""

from tooljudge.runner.tester.asking import Tester, TesterFailed

__all__ = ["Tester", "TesterFailed"]
