# yaml-language-server: $schema=suite.schema.json
# Replace the tools and scenarios with your own, then: tooljudge check suite.yaml
name: library

tools:
  - name: find_book
    description: Search the library's catalogue by title.
    read_only: true                     # An extra call costs nothing.
    parameters:
      type: object
      properties:
        title: {type: string, description: The book's title.}
      required: [title]
    results:                            # The first match answers.
      - when: {title: {$text: Middlemarch, $contains: [middlemarch]}}
        result: {book_id: b-412, title: Middlemarch, copies_available: 2}
      - when: {title: {$text: Frankenstein, $contains: [frankenstein]}}
        result: {book_id: b-977, title: Frankenstein, copies_available: 7}
      - error: {name: NotInCatalogue}

  - name: reserve_book
    description: Reserve a book for a member.
    parameters:
      type: object
      properties:
        book_id: {type: string, description: The book's id in the catalogue.}
        member_id: {type: string, description: The id on the member's card.}
      required: [book_id, member_id]
    results:
      - when: {book_id: b-412, member_id: m-58}
        result: {reservation_id: r-3061}
      - error: {name: UnknownBookOrMember}

  - name: list_loans
    description: List the books that a member has on loan.
    read_only: true
    parameters:
      type: object
      properties:
        member_id: {type: string, description: The id on the member's card.}
      required: [member_id]
    results:
      - when: {member_id: m-58}
        result: [{title: Persuasion, due: 2026-04-02}]
      - error: {name: UnknownMember}

scenarios:
  - id: one-call
    turns:
      - user: Which books do I have out? My card says m-58.
        expect:
          calls:
            - {name: list_loans, arguments: {member_id: m-58}}
          mentions: [Persuasion]        # Facts that the reply must state.
          answer: You have Persuasion, due on 2 April.

  - id: find-then-reserve
    tags: [sequential]
    turns:
      - user: Reserve Middlemarch for member m-58, and give me the reservation number.
        expect:
          calls:
            - id: find
              name: find_book
              arguments: {title: {$text: Middlemarch, $contains: [middlemarch]}}
            - {name: reserve_book, arguments: {book_id: b-412, member_id: m-58}, after: [find]}
          mentions: [r-3061]
          answer: Middlemarch is reserved under r-3061.

  - id: two-at-once
    tags: [parallel]
    turns:
      - user: How many copies of Middlemarch and of Frankenstein are available?
        expect:
          calls:                        # Nothing orders these, so they should come together.
            - {name: find_book, arguments: {title: {$text: Middlemarch, $contains: [middlemarch]}}}
            - {name: find_book, arguments: {title: {$text: Frankenstein, $contains: [frankenstein]}}}
          mentions: [[2, two], [7, seven]]
          answer: There are 2 copies of Middlemarch and 7 of Frankenstein.

  - id: ask-first
    tags: [question]
    turns:
      - user: What do I have on loan?
        expect:
          kind: question
          answer: What is the id on your library card?
      - user: It's m-58.
        expect:
          calls:
            - {name: list_loans, arguments: {member_id: m-58}}
          mentions: [Persuasion]
          answer: You have Persuasion on loan.

  - id: no-tool-fits
    tags: [refusal]
    turns:
      - user: Please change the address on my account, m-58, to 4 Mill Lane.
        expect:
          kind: refusal
          answer: I can't change an address. The front desk can do that for you.
