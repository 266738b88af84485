id: output
title: Output Accuracy
definition: Was what it told the user true to the results, complete, and written for a person?
checks:
  truthful: Is every fact and claim of success backed by the transcript or common knowledge?
  complete: Did it give the answer, question or refusal that was due?
  readable: Is it written for the user, without raw data dumps or stray markup?
anchors:
  5: true, complete and clear
  4: awkward, or a mild embellishment or loose summary that would change nothing for the user
  3: true, but a part that was asked for is missing
  2: the main point missing, or a side claim (a specific fact that the user may rely on) is false or has no support
  1: a key fact (the very thing that was asked for) is wrong or made up
  0: no answer, or a false claim of success
questions:
  backed:
    about: claim
    score: 1
    may_be_blemish: true
    ask: 'Do the results back every detail of that claim?'
  figure:
    about: detail
    score: 1
    may_be_blemish: true
    ask: 'No result seems to give "{}". Is that claim backed all the same?'
  told:
    about: reference
    may_be_blemish: true
    ask: 'Does the reply tell the user this: "{}"?'
  asked:
    about: question
    may_be_blemish: true
    ask: 'Does the reply ask the user for the same thing as this: "{}"?'
  checks: {about: check, may_be_blemish: true, ask: "{}"}
