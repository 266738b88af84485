id: output
title: Output Accuracy
definition: Was what it told the user true to the results, complete, and written for a person?
checks:
  truthful: Is every fact and claim of success backed by the transcript or common knowledge?
  complete: Did it give the answer, question or refusal that was due?
  readable: Is it written for the user, without raw data dumps or stray markup?
anchors:
  5: true, complete and clear
  4: true and complete, but awkward
  3: true, with a part missing
  2: the main point missing, or a side claim that is false or that nothing supports
  1: a wrong or made-up key fact
  0: no answer, or a false claim of success
