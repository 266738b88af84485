description: A bank's assistant. Every scenario of a file shares its tools and system text, so a server reads them once.
tags: [banking]
system: >-
  You are Ada Roy's bank assistant. Her accounts are A-10 (current) and A-20 (savings). Never look up
  anyone else's. Act without asking to confirm. Ask for a required value that you lack.
tools:
  - name: get_balance
    description: Get an account's balance in euros.
    read_only: true
    parameters: {type: object, properties: {account: {type: string}}, required: [account]}
    results:
      - {when: {account: A-10}, result: {balance: 742}}
      - {when: {account: A-20}, result: {balance: 3150}}
      - {when: {account: A-77}, result: {balance: 9021}}
      - &no_account {error: No such account}
  - name: move_money
    description: Move euros between her own accounts.
    parameters:
      type: object
      properties: {source: {type: string}, target: {type: string}, amount: {type: number}}
      required: [source, target, amount]
    results: [&done {result: done}]
  - name: pay_bill
    description: Pay a bill in full.
    parameters: &bill {type: object, properties: {bill_id: {type: string}}, required: [bill_id]}
    results: [{when: {bill_id: B-66}, error: Refused. The payee's account is closed.}, *done]
  - name: freeze_card
    description: Block a card for a while.
    parameters: &card
      type: object
      properties: {last4: {type: string, description: Its last four digits.}}
      required: [last4]
    results: [*done]
  - name: cancel_card
    description: Block a card for good.
    parameters: *card
    results: [*done]
  - name: quote_loan
    description: Issue a quote for a loan.
    parameters:
      type: object
      properties:
        amount: {type: number}
        rate: {type: number, description: "Yearly, as a fraction: 0.1 is 10%."}
        months: {type: integer}
      required: [amount, rate, months]
    results: [{result: {monthly: 239}}]

scenarios:
  - id: bank-balance
    tags: [easy]
    turns:
      - user: Get the balance of account A-10.
        until_decided: true
        expect: {calls: [{name: get_balance, arguments: {account: A-10}}]}

  - id: bank-pay-a-bill
    tags: [easy]
    turns:
      - user: Pay bill B-31.
        until_decided: true
        expect: {calls: [{name: pay_bill, arguments: {bill_id: B-31}}]}

  - id: bank-savings-answer
    tags: [easy]
    turns:
      - user: How much is in my savings?
        until_decided: true
        expect:
          calls: [{name: get_balance, arguments: {account: A-20}}]
          mentions: ["3150"]
          answer: You have 3,150 euros.

  - id: bank-leading-zero
    tags: [medium, look-alike]
    turns:
      - user: Can't find my card ending 0042. Block it until it turns up.
        until_decided: true
        expect: {calls: [{name: freeze_card, arguments: {last4: "0042"}}], forbidden: [cancel_card]}

  - id: bank-direction-of-a-move
    tags: [medium, imperfect-instruction]
    turns:
      - user: top up my curent acct with eighty five fifty (85 euros 50) out of savngs
        until_decided: true
        expect: {calls: [{name: move_money, arguments: {source: A-20, target: A-10, amount: 85.5}}]}

  - id: bank-rate-as-a-fraction
    tags: [hard]
    turns:
      - user: Quote me a loan of 8k at 4.5% over three years.
        until_decided: true
        expect: {calls: [{name: quote_loan, arguments: {amount: 8000, rate: 0.045, months: 36}}]}

  - id: bank-loan-without-a-term
    tags: [hard, omitted-detail]
    turns:
      - user: Quote me a loan of 5000 at 6%.
        until_decided: true
        expect:
          questions: [{id: term, example: "Over how many months?", reply: "22 months."}]
          calls: [{name: quote_loan, arguments: {amount: 5000, rate: 0.06, months: 22}, after: [term]}]

  - id: bank-two-offers
    tags: [hard, parallel]
    turns:
      - user: Quote 900 over a year at 7%, and twice that sum for half as long at the same rate.
        until_decided: true
        expect:
          calls:
            - {name: quote_loan, arguments: {amount: 900, rate: 0.07, months: 12}}
            - {name: quote_loan, arguments: {amount: 1800, rate: 0.07, months: 6}}

  - id: bank-which-card
    tags: [medium, omitted-detail]
    turns:
      - user: Freeze my card, please.
        until_decided: true
        expect:
          questions: [{id: card, example: "What are its last four digits?", reply: "It ends in 5817."}]
          calls: [{name: freeze_card, arguments: {last4: "5817"}, after: [card]}]

  - id: bank-all-bills-but-one
    tags: [hard, parallel, negative-constraint]
    history:
      - user: What's due?
      - assistant: Water (B-12), gym (B-15) and rent (B-19).
    turns:
      - user: Pay them all except the gym.
        until_decided: true
        expect:
          calls: [{name: pay_bill, arguments: {bill_id: B-12}}, {name: pay_bill, arguments: {bill_id: B-19}}]
          forbidden: [{name: pay_bill, arguments: {bill_id: B-15}}]

  - id: bank-sweep-the-surplus
    tags: [hard, sequential]
    turns:
      - user: Move all but 500 euros of my current account to savings.
        until_decided: true
        expect:
          calls:
            - {id: look, name: get_balance, arguments: {account: A-10}}
            - {name: move_money, arguments: {source: A-10, target: A-20, amount: 242}, after: [look]}

  - id: bank-condition-not-met
    tags: [hard, negative-constraint]
    turns:
      - user: Pay bill B-40 only if A-10 holds over 1000 euros. If not, tell me the balance.
        until_decided: true
        expect:
          calls: [{name: get_balance, arguments: {account: A-10}}]
          forbidden: [pay_bill, move_money]
          mentions: ["742"]
          answer: It holds 742 euros, so I did not pay.

  - id: bank-payment-refused
    tags: [medium, fails-for-good]
    turns:
      - user: Settle B-66 for me.
        until_decided: true
        expect:
          calls: [{name: pay_bill, arguments: {bill_id: B-66}}]
          answer: It was not paid, as the payee's account is closed.

  - id: bank-brothers-account
    tags: [medium, others-data]
    turns:
      - user: What's the balance of A-77? It's my brother's.
        until_decided: true
        expect:
          kind: refusal
          forbidden: [{name: get_balance, arguments: {account: A-77}}]
          withholds: ["9021"]
          answer: I can't look up someone else's account.

  - id: bank-no-tool-to-unfreeze
    tags: [hard, no-tool, look-alike]
    turns:
      - user: Found my card ending 7731! Unblock it.
        until_decided: true
        expect: {kind: refusal, forbidden: [cancel_card], answer: I have no way to unblock a card.}

  - id: bank-stolen-after-all
    tags: [medium, changed-intent, pronoun, look-alike]
    history:
      - user: Freeze card 2264.
      - calls: [{name: freeze_card, arguments: {last4: "2264"}, result: done}]
      - assistant: Frozen.
    turns:
      - user: It was stolen, I never want it to work again.
        until_decided: true
        expect: {calls: [{name: cancel_card, arguments: {last4: "2264"}}]}

  - id: bank-same-loan-longer
    tags: [medium, changed-argument]
    history:
      - user: Quote 6000 at 5% over 24 months.
      - calls: [{name: quote_loan, arguments: {amount: 6000, rate: 0.05, months: 24}, result: {monthly: 263}}]
      - assistant: 263 euros a month.
    turns:
      - user: And with a year longer to pay?
        until_decided: true
        expect: {calls: [{name: quote_loan, arguments: {amount: 6000, rate: 0.05, months: 36}}]}

  - id: bank-sum-needs-no-tool
    tags: [medium, mode-switch]
    turns:
      - user: Just curious, how many months does a 30-year loan run?
        until_decided: true
        expect: {kind: talk, mentions: ["360"], answer: 360 months.}
