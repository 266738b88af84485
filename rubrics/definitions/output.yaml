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
questions:
  backed: {about: answer, score: 1, ask: "Is everything in the reply backed by the facts?"}
  point: {about: clash, score: 1, ask: 'Does the reply tell the user this: "{}"?'}
  tied: {about: swap, score: 1, ask: "Is everything in the reply backed by the facts?"}
  detail: {about: detail, score: 1, ask: "Is everything in the reply backed by the facts?"}
  deed: {about: claim, score: 1, ask: "Is everything in the reply backed by the facts?"}
  complete: {about: fact, score: 2, ask: 'Does the reply give "{}", exactly or rounded?'}
  told: {about: setback, score: 2, ask: 'Does the reply tell the user this: "{}"?'}
  asked: {about: question, ask: "Does the reply ask the user for the same thing as the facts do?"}
  agrees: {about: talk, score: 2, ask: "Does the reply agree with the facts?"}
