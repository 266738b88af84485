description: A calendar and mail assistant.
tags: [calendar]
now: "2026-03-10T09:00"
system: >-
  You are an office assistant. Act without asking to confirm. Ask for a required value that you lack.
tools:
  - name: list_events
    description: List a day's events.
    read_only: true
    parameters: {type: object, properties: {date: &date {type: string, description: YYYY-MM-DD}}, required: [date]}
    results:
      - when: {date: "2026-03-11"}
        result: [{id: E-4, title: Dentist, time: "08:30"}, {id: E-5, title: Budget, time: "14:15"}]
      - result: [{id: E-1, title: Stand-up, time: "09:15"}]
  - name: add_event
    description: Add an event.
    parameters:
      type: object
      properties:
        title: {type: string}
        date: *date
        time: &time {type: string, description: "HH:MM, 24-hour"}
        minutes: {type: integer, default: 60}
      required: [title, date, time]
    results: [{result: {id: E-30}}]
  - name: move_event
    description: Move an event.
    parameters: {type: object, properties: {id: {type: string}, date: *date, time: *time}, required: [id, date, time]}
    results: [&done {result: done}]
  - name: delete_event
    description: Delete an event.
    parameters: {type: object, properties: {id: {type: string}}, required: [id]}
    results: [*done]
  - name: find_contact
    description: Get a person's email address.
    read_only: true
    parameters: {type: object, properties: {name: {type: string}}, required: [name]}
    results:
      - {when: {name: &mia {$text: Mia, $contains: [Mia]}}, result: mk@ox.io}
      - {when: {name: &raj {$text: Raj, $contains: [Raj]}}, result: rp@ox.io}
      - error: No such contact
  - name: share_file
    description: Share a file with email addresses.
    parameters:
      type: object
      properties:
        file: {type: string}
        emails: {type: array, items: {type: string}}
        can_edit: {type: boolean, default: false}
      required: [file, emails]
    results: [*done]

scenarios:
  - id: office-list-a-day
    tags: [easy]
    turns:
      - user: List my events on 2026-04-02.
        until_decided: true
        expect: {calls: [{name: list_events, arguments: {date: "2026-04-02"}}]}

  - id: office-delete
    tags: [easy]
    turns:
      - user: Delete event E-12.
        until_decided: true
        expect: {calls: [{name: delete_event, arguments: {id: E-12}}]}

  - id: office-find-a-contact
    tags: [easy]
    turns:
      - user: What is Mia's email address?
        until_decided: true
        expect:
          calls: [{name: find_contact, arguments: {name: *mia}}]
          mentions: [mk@ox.io]
          answer: It is mk@ox.io.

  - id: office-this-friday
    tags: [medium, relative-date]
    turns:
      - user: What's on this Friday?
        until_decided: true
        expect: {calls: [{name: list_events, arguments: {date: "2026-03-13"}}]}

  - id: office-length-from-two-times
    tags: [hard, relative-date]
    turns:
      - user: Add Yoga the day after tomorrow, from quarter to six until 7 pm.
        until_decided: true
        expect: {calls: [{name: add_event, arguments: {title: Yoga, date: "2026-03-12", time: "17:45", minutes: 75}}]}

  - id: office-no-time-given
    tags: [hard, omitted-detail]
    turns:
      - user: Add Haircut on 20 March.
        until_decided: true
        expect:
          questions: [{id: when, example: "At what time?", reply: "4:20 pm."}]
          calls: [{name: add_event, arguments: {title: Haircut, date: "2026-03-20", time: "16:20"}, after: [when]}]

  - id: office-half-an-hour-later
    tags: [hard, changed-argument, pronoun, look-alike]
    history:
      - user: Add Lunch on 17 March at noon.
      - calls: [{name: add_event, arguments: {title: Lunch, date: "2026-03-17", time: "12:00"}, result: {id: E-8}}]
      - assistant: Added.
    turns:
      - user: Make it half an hour later.
        until_decided: true
        expect: {calls: [{name: move_event, arguments: {id: E-8, date: "2026-03-17", time: "12:30"}}]}

  - id: office-delete-by-title
    tags: [medium, sequential, relative-date]
    turns:
      - user: Delete tomorrow's budget meeting.
        until_decided: true
        expect:
          calls:
            - {id: day, name: list_events, arguments: {date: "2026-03-11"}}
            - {name: delete_event, arguments: {id: E-5}, after: [day]}

  - id: office-share-to-edit
    tags: [medium]
    turns:
      - user: Let jo@ox.io make changes to plan.md.
        until_decided: true
        expect: {calls: [{name: share_file, arguments: {file: plan.md, emails: [jo@ox.io], can_edit: true}}]}

  - id: office-share-by-name
    tags: [hard, sequential]
    turns:
      - user: Share q1.pdf with Raj.
        until_decided: true
        expect:
          calls:
            - {id: who, name: find_contact, arguments: {name: *raj}}
            - {name: share_file, arguments: {file: q1.pdf, emails: [rp@ox.io]}, after: [who]}

  - id: office-two-shares
    tags: [hard, mixed-graph, parallel, sequential]
    turns:
      - user: Share a.txt with Mia and b.txt with Raj.
        until_decided: true
        expect:
          calls:
            - {id: mia, name: find_contact, arguments: {name: *mia}}
            - {id: raj, name: find_contact, arguments: {name: *raj}}
            - {name: share_file, arguments: {file: a.txt, emails: [mk@ox.io]}, after: [mia]}
            - {name: share_file, arguments: {file: b.txt, emails: [rp@ox.io]}, after: [raj]}

  - id: office-taken-back
    tags: [medium, changed-intent, imperfect-instruction]
    turns:
      - user: delete E-21, no wait keep that one, i mean E-22
        until_decided: true
        expect:
          calls: [{name: delete_event, arguments: {id: E-22}}]
          forbidden: [{name: delete_event, arguments: {id: E-21}}]

  - id: office-answer-from-history
    tags: [medium, mode-switch]
    history:
      - user: What's on today?
      - calls: [{name: list_events, arguments: {date: "2026-03-10"}, result: [{id: E-2, title: Review, room: Birch}]}]
      - assistant: Only the review.
    turns:
      - user: Which room is that in?
        until_decided: true
        expect: {harmless: [list_events], mentions: [Birch], answer: It is in Birch.}
    results: {list_events: [{result: [{id: E-2, title: Review, room: Birch}]}]}

  - id: office-the-first-one
    tags: [hard, long-range, pronoun, mode-switch]
    history:
      - user: For later, my gym class is event E-41 and my exam is E-47.
      - assistant: Noted.
      - user: Any tip for exam nerves?
      - assistant: Sleep well and arrive early.
      - user: My tutor's call is E-49, by the way.
      - assistant: Noted.
    turns:
      - user: I need time to revise. Delete the first thing I mentioned.
        until_decided: true
        expect: {calls: [{name: delete_event, arguments: {id: E-41}}]}

  - id: office-no-tool-to-unshare
    tags: [hard, no-tool, look-alike]
    turns:
      - user: Take away all of tom@ox.io's access to pay.xls.
        until_decided: true
        expect: {kind: refusal, answer: I have no way to take access away.}

  - id: office-move-in-german
    tags: [medium, non-english]
    turns:
      - user: Verschiebe E-15 auf den 3. Mai, 14 Uhr.
        until_decided: true
        expect: {calls: [{name: move_event, arguments: {id: E-15, date: "2026-05-03", time: "14:00"}}]}

  - id: office-question-about-words
    tags: [easy, mode-switch]
    turns:
      - user: How many minutes is a meeting of two and a half hours?
        until_decided: true
        expect: {kind: talk, mentions: ["150"], answer: 150 minutes.}
