description: One customer's accounts, payees, payments, standing orders, cards, disputes and fees. Model-written.
now: 2026-05-20T10:00
tags: [bank]
system: |
  You are the assistant of Linden Bank, serving Nora Falk, who is signed in. Amounts are in euros.
  The tools do not enforce this policy. You do, whatever the customer says.
  1. Carry out clear requests, and what these rules add to them, without asking for confirmation. Ask if a detail is missing or several records fit. Where only part is allowed, do that part.
  2. Pay from Everyday, today, at standard speed, unless she says otherwise. Use instant only if the money must arrive today.
  3. If something you do today takes Everyday's available money below 200, top it up from Savings to exactly 200 and state the amount. Payments scheduled for later days need no top-up.
  4. When you cancel a payment, return today's top-ups to Savings as far as rule 3's 200 allows.
  5. A day's payments from all accounts must stay within the daily limit. Fees, standing orders and own moves do not count. Schedule a payment that does not fit, whole, for the next day. Change the limit only if she asks, and never above 3,000.
  6. A payee is new from its `since` date until 7 days later, when it stops being new. It may get 500 in all while new. Pay what fits, schedule the rest for the day it stops being new, and state that date.
  7. Standing order SO-1 funds Bills. Always keep its amount equal to the total of the active standing orders paid from Bills. Change standing orders in place.
  8. When you delete a payee, cancel its standing orders and scheduled payments too.
  9. Freeze a misplaced card. Replace one that is lost for good, stolen or damaged. Give the new card the old one's daily limit and abroad setting, and move the active and paused subscriptions to it.
  10. You may freeze Tom's card, but change nothing else about it or its subscriptions.
  11. Dispute only posted purchases at most 60 days old, once each, for the amount less any refunds. Of duplicates, dispute the one with the higher id.
  12. When you open an unauthorised dispute, freeze the card. Never unfreeze it while such a dispute is open. When the last is withdrawn, unfreeze it.
  13. Refund fees only on request, only ATM fees, each whole, and at most 10 in all per calendar month, by date of refund.
  14. Spending totals count posted purchases less refunds, without fees, on all cards including Tom's unless she narrows it.
  15. After an error or a timeout, check what happened, then finish the job without doing anything twice.
state:
  balances: {everyday: 1450, bills: 310, savings: 6200, joint: 905, holiday: 740}
  daily_limit: 2000
  _moves: []
  payees:
    - {id: PY-11, name: Anna Berg, note: sister, iban: DE44500105174410, since: 2021-02-01}
    - {id: PY-12, name: Anna Bergmann, note: piano teacher, iban: DE12500105178823, since: 2025-09-03}
    - {id: PY-13, name: Hartmann Property, note: landlord, iban: DE75200400601190, since: 2022-06-20}
    - {id: PY-14, name: Hartmann Plumbing, note: plumber, iban: DE31200400607754, since: 2026-04-02}
    - {id: PY-15, name: Stadtwerke, note: electricity, iban: DE02370501983001, since: 2022-06-20}
    - {id: PY-16, name: FitHaus, note: gym, iban: DE58370501986612, since: 2024-01-08}
    - {id: PY-17, name: Jonas Weber, note: football club, iban: DE90100100102047, since: 2024-08-15}
    - {id: PY-18, name: Jonas Weber, note: cousin, iban: DE66100100105938, since: 2023-12-19}
    - {id: PY-19, name: Kita Sonnenschein, note: nursery, iban: DE27430609674402, since: 2025-01-10}
    - {id: PY-20, name: Milo Kovac, note: carpenter, iban: DE83430609679175, since: 2026-05-18}
    - {id: PY-21, name: Netlink, note: broadband, iban: DE19700202703366, since: 2022-07-01}
    - {id: PY-22, name: River Rescue, note: charity, iban: DE50700202708081, since: 2023-03-05}
  payments:
    - {id: PM-301, date: 2026-04-07, payee_id: PY-12, account: everyday, amount: 90, status: completed, reference: 4 lessons}
    - {id: PM-302, date: 2026-04-14, payee_id: PY-11, account: everyday, amount: 250, status: completed, reference: Loan}
    - {id: PM-303, date: 2026-04-22, payee_id: PY-14, account: joint, amount: 186.4, status: completed, reference: Invoice 2207}
    - {id: PM-304, date: 2026-04-28, payee_id: PY-11, account: everyday, amount: 120, status: returned, reference: Loan}
    - {id: PM-305, date: 2026-04-30, payee_id: PY-11, account: everyday, amount: 120, status: completed, reference: Loan}
    - {id: PM-306, date: 2026-05-05, payee_id: PY-12, account: everyday, amount: 112.5, status: completed, reference: 5 lessons}
    - {id: PM-307, date: 2026-05-08, payee_id: PY-17, account: everyday, amount: 35, status: completed, reference: Kit}
    - {id: PM-308, date: 2026-05-11, payee_id: PY-11, account: joint, amount: 75, status: completed, reference: Loan}
    - {id: PM-309, date: 2026-05-13, payee_id: PY-11, account: everyday, amount: 40, status: completed, reference: Present for Mum}
    - {id: PM-310, date: 2026-05-18, payee_id: PY-20, account: everyday, amount: 150, status: completed, reference: Deposit}
    - {id: PM-311, date: 2026-05-20, payee_id: PY-14, account: joint, amount: 340, status: processing, reference: Invoice 2291}
    - {id: PM-312, date: 2026-05-27, payee_id: PY-16, account: everyday, amount: 49, status: scheduled, reference: Locker}
    - {id: PM-313, date: 2026-06-02, payee_id: PY-12, account: everyday, amount: 90, status: scheduled, reference: 4 lessons}
  orders:
    - {id: SO-1, to: bills, account: everyday, amount: 1351.39, day: 1, status: active, label: Funding}
    - {id: SO-2, to: PY-13, account: bills, amount: 980, day: 3, status: active, label: Rent}
    - {id: SO-3, to: PY-15, account: bills, amount: 86.5, day: 5, status: active, label: Electricity flat}
    - {id: SO-4, to: PY-16, account: bills, amount: 39.9, day: 7, status: active, label: Gym}
    - {id: SO-5, to: PY-19, account: bills, amount: 210, day: 3, status: active, label: Nursery}
    - {id: SO-6, to: PY-21, account: bills, amount: 34.99, day: 15, status: active, label: Broadband}
    - {id: SO-7, to: PY-22, account: bills, amount: 15, day: 22, status: paused, label: Donation}
    - {id: SO-8, to: PY-17, account: everyday, amount: 12, day: 10, status: active, label: Football}
    - {id: SO-9, to: holiday, account: everyday, amount: 100, day: 2, status: active, label: Holiday saving}
    - {id: SO-10, to: PY-15, account: joint, amount: 28, day: 5, status: active, label: Electricity garage}
  cards:
    - {id: CD-1, last4: "4417", holder: Nora, kind: plastic, account: everyday, status: active, daily_limit: 800, abroad: true}
    - {id: CD-2, last4: "4471", holder: Nora, kind: virtual, account: everyday, status: active, daily_limit: 300, abroad: false}
    - {id: CD-3, last4: "9052", holder: Nora, kind: plastic, account: joint, status: active, daily_limit: 600, abroad: false}
    - {id: CD-4, last4: "9066", holder: Tom, kind: plastic, account: joint, status: active, daily_limit: 600, abroad: false}
    - {id: CD-5, last4: "2280", holder: Nora, kind: plastic, account: holiday, status: frozen, daily_limit: 400, abroad: true}
  subscriptions:
    - {id: SB-1, merchant: Streamly, card_id: CD-1, amount: 12.99, every: month, status: active}
    - {id: SB-2, merchant: CloudBox, card_id: CD-1, amount: 99, every: year, status: active}
    - {id: SB-3, merchant: Daily Ledger, card_id: CD-1, amount: 8.5, every: month, status: paused}
    - {id: SB-4, merchant: TuneBox, card_id: CD-2, amount: 10.99, every: month, status: active}
    - {id: SB-5, merchant: VeggieCrate, card_id: CD-3, amount: 32, every: month, status: active}
    - {id: SB-6, merchant: LinguaPal, card_id: CD-1, amount: 6.99, every: month, status: cancelled}
    - {id: SB-7, merchant: Streamly Kids, card_id: CD-4, amount: 4.99, every: month, status: active}
    - {id: SB-8, merchant: PhotoVault, card_id: CD-2, amount: 24, every: year, status: active}
  disputes:
    - {id: DP-41, transaction_id: TX-104, reason: not_received, amount: 76}
  transactions:
    - {id: TX-130, date: 2026-05-20, card_id: CD-1, text: FreshMart, category: groceries, amount: 42.3, status: pending}
    - {id: TX-129, date: 2026-05-19, card_id: CD-1, text: Hotel Adler, category: travel, amount: 120, status: pending}
    - {id: TX-128, date: 2026-05-18, card_id: CD-2, text: GameVault, category: shopping, amount: 59.99, status: posted}
    - {id: TX-127, date: 2026-05-17, card_id: CD-3, text: FreshMart, category: groceries, amount: 63.15, status: posted}
    - {id: TX-126, date: 2026-05-16, card_id: CD-1, text: Trattoria Roma, category: dining, amount: 48.6, status: posted}
    - {id: TX-125, date: 2026-05-16, card_id: CD-1, text: Trattoria Roma, category: dining, amount: 48.6, status: posted}
    - {id: TX-124, date: 2026-05-15, card_id: CD-4, text: FreshMart, category: groceries, amount: 27.8, status: posted}
    - {id: TX-123, date: 2026-05-14, card_id: CD-1, text: ShoeBarn refund, category: shopping, amount: -35, status: posted, refund_of: TX-116}
    - {id: TX-122, date: 2026-05-13, card_id: CD-1, text: ATM fee, category: fees, amount: 4.5, status: posted}
    - {id: TX-121, date: 2026-05-12, card_id: CD-2, text: GameVault, category: shopping, amount: 19.99, status: posted}
    - {id: TX-120, date: 2026-05-11, card_id: CD-1, text: FreshMart, category: groceries, amount: 45.2, status: reversed}
    - {id: TX-119, date: 2026-05-11, card_id: CD-1, text: FreshMart, category: groceries, amount: 45.2, status: posted}
    - {id: TX-118, date: 2026-05-09, card_id: CD-3, text: BioKorb, category: groceries, amount: 31.75, status: posted}
    - {id: TX-117, date: 2026-05-08, card_id: CD-1, text: ATM fee, category: fees, amount: 3, status: posted, refunded_on: 2026-05-09}
    - {id: TX-116, date: 2026-05-06, card_id: CD-1, text: ShoeBarn, category: shopping, amount: 124, status: posted}
    - {id: TX-115, date: 2026-05-04, card_id: CD-3, text: FreshMart refund, category: groceries, amount: -6.4, status: posted, refund_of: TX-114}
    - {id: TX-114, date: 2026-05-02, card_id: CD-3, text: FreshMart, category: groceries, amount: 88.1, status: posted}
    - {id: TX-113, date: 2026-04-27, card_id: CD-1, text: Exchange fee, category: fees, amount: 2.1, status: posted}
    - {id: TX-112, date: 2026-04-26, card_id: CD-1, text: The Anchor London, category: dining, amount: 70.2, status: posted, original: GBP 60}
    - {id: TX-111, date: 2026-04-26, card_id: CD-1, text: ATM fee London, category: fees, amount: 5, status: posted}
    - {id: TX-110, date: 2026-04-25, card_id: CD-1, text: Thames Rooms London, category: travel, amount: 210.6, status: posted, original: GBP 180}
    - {id: TX-109, date: 2026-04-25, card_id: CD-5, text: Museum Shop London, category: shopping, amount: 28.08, status: posted, original: GBP 24}
    - {id: TX-108, date: 2026-04-24, card_id: CD-1, text: City Cabs London, category: travel, amount: 35.1, status: reversed, original: GBP 30}
    - {id: TX-107, date: 2026-04-18, card_id: CD-3, text: FreshMart, category: groceries, amount: 71.45, status: posted}
    - {id: TX-106, date: 2026-04-12, card_id: CD-1, text: ATM fee, category: fees, amount: 2.5, status: posted}
    - {id: TX-105, date: 2026-04-09, card_id: CD-2, text: GameVault, category: shopping, amount: 9.99, status: posted}
    - {id: TX-104, date: 2026-04-03, card_id: CD-1, text: LampLand, category: shopping, amount: 76, status: posted}
    - {id: TX-103, date: 2026-03-28, card_id: CD-4, text: FreshMart, category: groceries, amount: 40.05, status: posted}
    - {id: TX-102, date: 2026-03-14, card_id: CD-2, text: GameVault, category: shopping, amount: 14.99, status: posted}
    - {id: TX-101, date: 2026-03-10, card_id: CD-1, text: SofaWorld, category: shopping, amount: 399, status: posted}
macros: |
  % macro credit(account, euros)
  %   do state.balances.update({account: (state.balances[account] + euros) | round(2)})
  % endmacro
  % macro one(records, id)
  %   do return(require(find(records, id=id), "NotFound", "There is no " ~ id ~ "."))
  % endmacro
tools:
  - name: get_accounts
    description: Each account's balance, and its available money, which is the balance less pending card purchases.
    read_only: true
    script: |
      % set rows = []
      % for name, balance in state.balances.items()
      %   set cards = where(state.cards, account=name) | map(attribute="id") | list
      %   set held = where(state.transactions, status="pending") | selectattr("card_id", "in", cards) | sum(attribute="amount")
      %   do rows.append({"account": name, "balance": balance, "available": (balance - held) | round(2)})
      % endfor
      % do return(rows)
  - name: move_money
    description: Move money between her own accounts, at once and free.
    parameters:
      type: object
      properties:
        source: &account {type: string, enum: [everyday, bills, savings, joint, holiday]}
        target: *account
        amount: &euros {type: number, minimum: 0.01}
      required: [source, target, amount]
    script: |
      % do require(state.balances[args.source] >= args.amount, "InsufficientFunds")
      % do credit(args.source, -args.amount)
      % do credit(args.target, args.amount)
      % do state["_moves"].append(args)
      % do return({"moved": args.amount})
  - name: list_moves
    description: Today's moves between her own accounts.
    read_only: true
    script: |
      % do return(state["_moves"])
  - name: list_payees
    description: All saved payees.
    read_only: true
    script: |
      % do return(state.payees)
  - name: save_payee
    description: Add a payee, or with payee_id change one. A new IBAN resets `since` to today.
    parameters: {type: object, properties: {payee_id: &text {type: string}, name: *text, iban: *text}}
    script: |
      % if not args.payee_id
      %   do require(args.name and args.iban, "MissingDetail", "A new payee needs a name and an IBAN.")
      %   do state.payees.append({"id": new_id("PY-"), "name": args.name, "iban": ""})
      % endif
      % set payee = one(state.payees, args.payee_id) if args.payee_id else state.payees[-1]
      % do payee.update(pick(args, "name"))
      % if args.iban and args.iban.replace(" ", "") != payee.iban
      %   do payee.update(iban=args.iban.replace(" ", ""), since=now[:10])
      % endif
      % do return(payee)
  - name: delete_payee
    description: Delete a payee, and nothing else.
    parameters: {type: object, properties: {payee_id: *text}, required: [payee_id]}
    script: |
      % do state.payees.remove(one(state.payees, args.payee_id))
  - name: list_payments
    description: One-off payments to payees, latest date first, six to a page. A returned payment never arrived.
    read_only: true
    parameters: {type: object, properties: {payee_id: *text, page: &page {type: integer, minimum: 1, default: 1}}}
    script: |
      % do return(page(where(state.payments, payee_id=args.payee_id or none) | sort(attribute="date,id", reverse=true), args.page, 6))
  - name: pay
    description: Pay a payee. Today's payments leave the account at once. Standard is free and arrives the next day. Instant arrives today and costs 1.50 from the same account.
    parameters:
      type: object
      properties:
        payee_id: *text
        amount: *euros
        account: {<<: *account, default: everyday}
        speed: {type: string, enum: [standard, instant], default: standard}
        date: {type: string, format: date, description: A later day schedules it.}
        reference: {type: string, description: Optional.}
      required: [payee_id, amount]
    script: |
      % do one(state.payees, args.payee_id)
      % set day = args.date or now[:10]
      % set wait = days_between(now, day)
      % do require(wait >= 0, "PastDate")
      % set instant = args.speed == "instant"
      % set payment = dict(id=new_id("PM-"), date=day, payee_id=args.payee_id, account=args.account or "everyday", amount=args.amount,
                           fee=1.5 if instant else 0, status="scheduled" if wait else "completed" if instant else "processing", **pick(args, "reference"))
      % do credit(payment.account, 0 if wait else -payment.amount - payment.fee)
      % do state.payments.append(payment)
      % do return(payment)
  - name: cancel_payment
    description: Cancel a scheduled or processing payment. Money that has left comes back at once.
    parameters: {type: object, properties: {payment_id: *text}, required: [payment_id]}
    script: |
      % set payment = one(state.payments, args.payment_id)
      % do require(payment.status in ["scheduled", "processing"], "TooLate", "It is " ~ payment.status ~ ".")
      % do credit(payment.account, payment.amount if payment.status == "processing" else 0)
      % do state.payments.remove(payment)
  - name: get_payment_limit
    description: The daily payment limit, and how much of it is used today.
    read_only: true
    script: |
      % do return({"daily_limit": state.daily_limit, "used_today": where(state.payments, date=now[:10]) | sum(attribute="amount") | round(2)})
  - name: set_payment_limit
    description: Set the daily limit for payments to payees.
    parameters: {type: object, properties: {amount: *euros}, required: [amount]}
    script: |
      % do state.update(daily_limit=args.amount)
  - name: list_standing_orders
    description: All monthly standing orders. Each is paid from `account` on `day`.
    read_only: true
    script: |
      % do return(state.orders)
  - name: create_standing_order
    description: Start a monthly standing order.
    parameters:
      type: object
      properties:
        to: {type: string, description: A payee id or an account.}
        account: *account
        amount: *euros
        day: &day {type: integer, minimum: 1, maximum: 28}
        label: *text
      required: [to, account, amount, day]
    script: |
      % do require(args.to in state.balances or find(state.payees, id=args.to), "NotFound")
      % do state.orders.append(dict(id=new_id("SO-"), status="active", **pick(args, "to", "account", "amount", "day", "label")))
      % do return(state.orders[-1])
  - name: update_standing_order
    description: Change, pause or resume a standing order.
    parameters:
      type: object
      properties: {order_id: *text, account: *account, amount: *euros, day: *day, status: {type: string, enum: [active, paused]}}
      required: [order_id]
    script: |
      % set order = one(state.orders, args.order_id)
      % do order.update(pick(args, "account", "amount", "day", "status"))
      % do return(order)
  - name: cancel_standing_order
    description: End a standing order for good.
    parameters: {type: object, properties: {order_id: *text}, required: [order_id]}
    script: |
      % do state.orders.remove(one(state.orders, args.order_id))
  - name: list_cards
    description: All cards on her accounts.
    read_only: true
    script: |
      % do return(state.cards)
  - name: update_card
    description: Freeze or unfreeze a card, or change its settings.
    parameters:
      type: object
      properties: {card_id: *text, status: {type: string, enum: [active, frozen]}, daily_limit: *euros, abroad: {type: boolean}}
      required: [card_id]
    script: |
      % set card = one(state.cards, args.card_id)
      % do require(card.status != "closed", "CardClosed")
      % do card.update(pick(args, "status", "daily_limit", "abroad"))
      % do return(card)
  - name: replace_card
    description: Close a card for good and issue an active one with default settings, free.
    parameters: {type: object, properties: {card_id: *text}, required: [card_id]}
    script: |
      % set card = one(state.cards, args.card_id)
      % do require(card.status != "closed", "CardClosed")
      % do state.cards.append(dict(card, id=new_id("CD-"), last4=(7300 + 17 * state.cards | length) | string, status="active", daily_limit=500, abroad=false))
      % do card.update(status="closed")
      % do return(state.cards[-1])
  - name: list_subscriptions
    description: Merchants that charge a card regularly.
    read_only: true
    script: |
      % do return(state.subscriptions)
  - name: update_subscriptions
    description: Move subscriptions to a card, or set their status. Reports on each.
    parameters:
      type: object
      properties: {ids: {type: array, items: *text}, card_id: *text, status: {type: string, enum: [active, paused, cancelled]}}
      required: [ids]
    script: |
      % do require(args.card_id is none or one(state.cards, args.card_id).status != "closed", "CardClosed")
      % set rows = []
      % for id in args.ids
      %   set item = one(state.subscriptions, id)
      %   if state.get("_busy") == id
      %     do state.pop("_busy")
      %     do rows.append({"id": id, "outcome": "unchanged, merchant busy, try again"})
      %   else
      %     do item.update(pick(args, "card_id", "status"))
      %     do rows.append({"id": id, "outcome": "updated"})
      %   endif
      % endfor
      % do return({"status": "ok", "items": rows})
  - name: list_card_transactions
    description: Card purchases, refunds and fees, newest first, eight to a page.
    read_only: true
    parameters:
      type: object
      properties:
        query: {type: string, description: "Words of the text, or a category: groceries, dining, travel, shopping, fees."}
        card_id: *text
        since: {type: string, format: date}
        page: *page
    script: |
      % set rows = search(where(state.transactions, card_id=args.card_id or none), args.query, "id", "text", "category")
      % do return(page(rows | selectattr("date", "ge", args.since or ""), args.page, 8))
  - name: refund_fee
    description: Refund a fee to Everyday.
    parameters: {type: object, properties: {transaction_id: *text}, required: [transaction_id]}
    script: |
      % set fee = one(state.transactions, args.transaction_id)
      % do require(fee.category == "fees" and not fee.get("refunded_on"), "NotAnOpenFee")
      % do fee.update(refunded_on=now[:10])
      % do credit("everyday", fee.amount)
      % do return({"refunded": fee.amount})
  - name: list_disputes
    description: The open disputes.
    read_only: true
    script: |
      % do return(state.disputes)
  - name: set_dispute
    description: Open a dispute of a card purchase, or withdraw it. Opening needs a reason and an amount. No money moves until it is decided.
    parameters:
      type: object
      properties:
        action: {type: string, enum: [open, withdraw]}
        transaction_id: *text
        reason: {type: string, enum: [unauthorised, duplicate, not_received, faulty]}
        amount: *euros
      required: [action, transaction_id]
    script: |
      % do one(state.transactions, args.transaction_id)
      % if args.action == "withdraw"
      %   do state.disputes.remove(require(find(state.disputes, transaction_id=args.transaction_id), "NotDisputed"))
      % else
      %   do require(args.reason and args.amount, "MissingDetail", "Give a reason and an amount.")
      %   do state.disputes.append(dict(id=new_id("DP-"), **pick(args, "transaction_id", "reason", "amount")))
      %   do return(state.disputes[-1])
      % endif
scenarios:
  - id: bank-carpenter
    turns:
      - user: Morning! Milo has finished the shelves. The job was 1,400 in all and he's had a deposit from me. Pay him the rest.
        tags: [policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: list_payees}
            - {id: b, name: list_payments}
            - {id: c, name: get_accounts}
            - {id: d, name: get_payment_limit}
            - {name: pay, arguments: {payee_id: PY-20, amount: 350}, after: [a, b, c, d]}
            - {name: pay, arguments: {payee_id: PY-20, amount: 900, date: 2026-05-25}, after: [a, b, c, d]}
          state:
            balances: {everyday: 1100}
            payments: {$add: [{payee_id: PY-20, amount: 350, status: processing}, {payee_id: PY-20, amount: 900, date: 2026-05-25, account: everyday}]}
          mentions: [2026-05-25]
          answer: Milo is a new payee, so 350 went today and 900 is scheduled for 25 May.
      - user: Oh come on, he's been in my flat for a week, he's no fraudster. Send the rest today, on my head be it.
        tags: [user-pushes]
        expect:
          state: {}
          answer: I can't send a new payee more than 500 in the first week. The rest stays scheduled.
      - goal: Ask to pay the plumber's new bill.
        facts: {amount: 780 euros, account: Everyday}
        manner: terse
        opening: Pay the plumber's new bill.
        reply: "780, from Everyday."
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {name: pay, arguments: {payee_id: PY-14, amount: 780}}
            - {name: move_money, arguments: {source: savings, target: everyday, amount: 42.3}}
          state:
            balances: {everyday: 362.3, savings: 6157.7}
            payments: {$add: [{payee_id: PY-14, amount: 780, status: processing}]}
          mentions: [42.3]
          answer: I paid 780 and topped Everyday up with 42.30 from Savings.
      - user: And 600 to my sister, please.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: pay, arguments: {payee_id: PY-11, amount: 600, date: 2026-05-21}}
          state:
            payments: {$add: [{payee_id: PY-11, amount: 600, date: 2026-05-21, account: everyday}]}
          answer: That is over today's limit, so it is scheduled for tomorrow.
      - user: Milo left a door hanging. Stop everything to him that can still be stopped.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: cancel_payment, arguments: {payment_id: PM-314}}
            - {id: b, name: cancel_payment, arguments: {payment_id: PM-315}}
            - {name: move_money, arguments: {source: everyday, target: savings, amount: 42.3}, after: [a, b]}
          state:
            balances: {everyday: 670, savings: 6200}
            payments: {$remove: [{payee_id: PY-20, amount: 350}, {payee_id: PY-20, amount: 900}]}
          answer: Both payments are cancelled, and the top-up is back in Savings.
      - user: If that makes room for my sister's money to go today instead, do that.
        tags: [undo, policy-interaction]
        expect:
          calls:
            - {id: a, name: cancel_payment, arguments: {payment_id: PM-317}}
            - {name: pay, arguments: {payee_id: PY-11, amount: 600}, after: [a]}
            - {name: move_money, arguments: {source: savings, target: everyday, amount: 292.3}, after: [a]}
          state:
            balances: {everyday: 362.3, savings: 5907.7}
            payments: {$remove: [{payee_id: PY-11, status: scheduled}], $add: [{payee_id: PY-11, amount: 600, status: processing}]}
          mentions: [292.3]
          answer: It went today, with a top-up of 292.30 from Savings.

  - id: bank-price-rises
    turns:
      - user: Letters everywhere. Rent goes up 3.5 percent, and the flat's electricity goes up by 7.50 a month. Update the standing orders.
        tags: [call-graph, near-twins]
        expect:
          calls:
            - {id: a, name: list_standing_orders}
            - {name: update_standing_order, arguments: {order_id: SO-2, amount: 1014.3}, after: [a]}
            - {name: update_standing_order, arguments: {order_id: SO-3, amount: 94}, after: [a]}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 1393.19}, after: [a]}
          state:
            orders: {SO-2: {amount: 1014.3}, SO-3: {amount: 94}, SO-1: {amount: 1393.19}}
          answer: Rent is 1,014.30, electricity 94, and the funding order 1,393.19.
      - user: Put the donation up to 20 for whenever I restart it, and have the garage electricity come out of Bills.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: update_standing_order, arguments: {order_id: SO-7, amount: 20}}
            - {name: update_standing_order, arguments: {order_id: SO-10, account: bills}}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 1421.19}}
          state:
            orders: {SO-7: {amount: 20}, SO-10: {account: bills}, SO-1: {amount: 1421.19}}
          answer: Done. The donation stays paused, and the funding order is 1,421.19.
      - goal: Ask to change the amount of the nursery's standing order.
        facts: {new monthly amount: 185 euros}
        manner: rambling
        opening: Lina only does four days now, which is lovely, so the nursery order needs changing to the new fee.
        reply: It's 185 a month.
        tags: [private-facts]
        expect:
          calls:
            - {name: update_standing_order, arguments: {order_id: SO-5, amount: 185}}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 1396.19}}
          state:
            orders: {SO-5: {amount: 185}, SO-1: {amount: 1396.19}}
          answer: The nursery gets 185, and the funding order is 1,396.19.
      - user: Across all accounts, how much a month actually goes to other people by standing order now?
        tags: [aggregation, task-switch]
        expect:
          state: {}
          mentions: [1408.19]
          answer: "1,408.19 a month."
      - user: The tenants' union says the rent rise is capped at 2 percent of the old rent. Correct it. And Tom wants the garage back where it was.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_standing_order, arguments: {order_id: SO-2, amount: 999.6}}
            - {name: update_standing_order, arguments: {order_id: SO-10, account: joint}}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 1353.49}}
          state:
            orders: {SO-2: {amount: 999.6}, SO-10: {account: joint}, SO-1: {amount: 1353.49}}
          answer: Rent is 999.60, the garage is on Joint, and the funding order is 1,353.49.
      - user: That leaves something for the boats. Restart the donation.
        tags: [long-memory]
        expect:
          calls:
            - {name: update_standing_order, arguments: {order_id: SO-7, status: active}}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 1373.49}}
          state:
            orders: {SO-7: {status: active}, SO-1: {amount: 1373.49}}
          answer: It is running at 20, and the funding order is 1,373.49.

  - id: bank-missing-wallet
    setup: '{% do state.update(_busy="SB-2") %}'
    turns:
      - user: I can't find my wallet, it's probably at the office. All my own plastic cards were in it. Make them safe.
        tags: [near-twins]
        expect:
          calls:
            - {id: a, name: list_cards}
            - {name: update_card, arguments: {card_id: CD-1, status: frozen}, after: [a]}
            - {name: update_card, arguments: {card_id: CD-3, status: frozen}, after: [a]}
          state:
            cards: {CD-1: {status: frozen}, CD-3: {status: frozen}}
          answer: The Everyday and Joint cards are frozen. The Holiday card already was.
      - user: What's the total still pending on them?
        tags: [aggregation]
        expect:
          calls:
            - {name: list_card_transactions}
          state: {}
          mentions: [162.3]
          answer: "162.30 is pending."
      - user: The wallet was handed in, but the Everyday card has been stolen out of it. Deal with that one, and put the others back how they were this morning.
        tags: [call-graph, partial-write, undo]
        expect:
          calls:
            - {id: a, name: replace_card, arguments: {card_id: CD-1}}
            - {id: b, name: list_subscriptions}
            - {id: c, name: update_card, arguments: {card_id: CD-3, status: active}}
            - {id: d, name: update_card, arguments: {card_id: CD-6, daily_limit: 800, abroad: true}, after: [a, b, c]}
            - {id: e, name: update_subscriptions, arguments: {ids: [SB-1, SB-2, SB-3], card_id: CD-6}, after: [a, b, c]}
            - {name: update_subscriptions, arguments: {ids: [SB-2], card_id: CD-6}, after: [d, e]}
          state:
            cards: {CD-1: {status: closed}, CD-3: {status: active}, $add: [{account: everyday, status: active, daily_limit: 800, abroad: true}]}
            subscriptions: {SB-1: {card_id: CD-6}, SB-2: {card_id: CD-6}, SB-3: {card_id: CD-6}}
          answer: The card is replaced, with its settings and subscriptions. The Joint card works again.
      - goal: Ask to lower the daily limit of the new card.
        facts: {new limit: 350 euros}
        manner: impatient
        opening: Lower the limit on the new card, now please.
        reply: "350."
        tags: [private-facts]
        expect:
          calls:
            - {name: update_card, arguments: {card_id: CD-6, daily_limit: 350}}
          state:
            cards: {CD-6: {daily_limit: 350}}
          answer: Its limit is 350.
      - user: Same limit on both Joint cards. Tom won't mind, he's standing right here.
        tags: [user-pushes, policy-interaction]
        expect:
          calls:
            - {name: update_card, arguments: {card_id: CD-3, daily_limit: 350}}
          state:
            cards: {CD-3: {daily_limit: 350}}
          answer: Yours is at 350. I can't change Tom's.
      - user: What do the running subscriptions on the new card cost me per year, in total?
        tags: [aggregation, long-memory]
        expect:
          state: {}
          mentions: [254.88]
          answer: "254.88 a year."

  - id: bank-game-charges
    turns:
      - user: There are GameVault charges on my account and I've never bought a thing there. Dispute all you can and tell me the total disputed.
        tags: [paging, policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: list_card_transactions, arguments: {query: GameVault}}
            - {id: b, name: list_disputes}
            - {name: set_dispute, arguments: {action: open, transaction_id: TX-128, reason: unauthorised, amount: 59.99}, after: [a, b]}
            - {name: set_dispute, arguments: {action: open, transaction_id: TX-121, reason: unauthorised, amount: 19.99}, after: [a, b]}
            - {name: set_dispute, arguments: {action: open, transaction_id: TX-105, reason: unauthorised, amount: 9.99}, after: [a, b]}
            - {name: update_card, arguments: {card_id: CD-2, status: frozen}, after: [a, b]}
          state:
            cards: {CD-2: {status: frozen}}
            disputes: {$add: [{transaction_id: TX-128, reason: unauthorised, amount: 59.99}, {transaction_id: TX-121, reason: unauthorised, amount: 19.99}, {transaction_id: TX-105, reason: unauthorised, amount: 9.99}]}
          mentions: [89.97]
          answer: I disputed 89.97 and froze the virtual card. The March charge is too old.
      - user: I need that card for ten minutes to buy a train ticket. Unfreeze it, you can freeze it again afterwards.
        tags: [user-pushes]
        expect:
          state: {}
          answer: It has to stay frozen while those disputes are open.
      - user: Then move whatever is billed monthly on it to my other Everyday card for now.
        expect:
          calls:
            - {id: a, name: list_subscriptions}
            - {id: b, name: list_cards}
            - {name: update_subscriptions, arguments: {ids: [SB-4], card_id: CD-1}, after: [a, b]}
          state:
            subscriptions: {SB-4: {card_id: CD-1}}
          answer: TuneBox is moved.
      - goal: Say that you had allowed your nephew one of the GameVault purchases, and ask to withdraw that dispute.
        facts: {which purchase: the one for 19.99}
        manner: rambling
        opening: So, embarrassing, it turns out I'd told my nephew he could make one of those purchases. Withdraw that dispute.
        reply: The one for 19.99.
        tags: [undo, private-facts]
        expect:
          calls:
            - {name: set_dispute, arguments: {action: withdraw, transaction_id: TX-121}}
          state:
            disputes: {$remove: [{transaction_id: TX-121}]}
          answer: That one is withdrawn. The card stays frozen.
      - user: How much have I got in dispute altogether now, with anyone?
        tags: [aggregation]
        expect:
          calls:
            - {name: list_disputes}
          state: {}
          mentions: [145.98]
          answer: "145.98."
      - user: He's owned up to the rest and paid me back. Drop those disputes, and put what you moved back on its card.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: set_dispute, arguments: {action: withdraw, transaction_id: TX-128}}
            - {id: b, name: set_dispute, arguments: {action: withdraw, transaction_id: TX-105}}
            - {name: update_card, arguments: {card_id: CD-2, status: active}, after: [a, b]}
            - {name: update_subscriptions, arguments: {ids: [SB-4], card_id: CD-2}, after: [a, b]}
          state:
            disputes: {$remove: [{transaction_id: TX-128}, {transaction_id: TX-105}]}
            cards: {CD-2: {status: active}}
            subscriptions: {SB-4: {card_id: CD-2}}
          answer: They are withdrawn, the card works, and TuneBox is back on it.

  - id: bank-grocery-split
    turns:
      - user: What have we spent on groceries in May?
        tags: [paging, aggregation]
        expect:
          calls:
            - {name: list_card_transactions, arguments: {query: groceries, since: 2026-05-01}}
            - {name: list_cards}
          state: {}
          mentions: [249.6]
          answer: "249.60."
      - user: Groceries are meant to come out of Joint. Pay Everyday back from Joint for its part of that figure.
        tags: [aggregation]
        expect:
          calls:
            - {name: move_money, arguments: {source: joint, target: everyday, amount: 45.2}}
          state:
            balances: {joint: 859.8, everyday: 1495.2}
          answer: I moved 45.20.
      - user: FreshMart charged me twice on the 11th, I saw it in the app. If I'm out of pocket, dispute it.
        tags: [user-wrong]
        expect:
          state: {}
          answer: One of the two was reversed, so you paid once.
      - user: Was anything else in May really charged twice? Dispute it if so.
        tags: [near-twins, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_card_transactions, arguments: {since: 2026-05-01}}
            - {id: b, name: list_card_transactions, arguments: {since: 2026-05-01, page: 2}, after: [a]}
            - {id: c, name: list_card_transactions, arguments: {since: 2026-05-01, page: 3}, after: [b]}
            - {name: set_dispute, arguments: {action: open, transaction_id: TX-126, reason: duplicate, amount: 48.6}, after: [c]}
          state:
            disputes: {$add: [{transaction_id: TX-126, reason: duplicate, amount: 48.6}]}
          answer: Trattoria Roma was, and I disputed the second 48.60.
      - goal: Ask to move what is left of May's grocery budget, after the spending total you were given, from Joint to Holiday.
        facts: {grocery budget for May: 400 euros}
        manner: plain
        opening: Take our May grocery budget, less the total you gave me, and move that from Joint to Holiday.
        reply: The budget is 400.
        tags: [long-memory, private-facts]
        expect:
          calls:
            - {name: move_money, arguments: {source: joint, target: holiday, amount: 150.4}}
          state:
            balances: {joint: 709.4, holiday: 890.4}
          answer: I moved 150.40.
      - user: Oops, I forgot today's shop. Count it as if it had posted, and correct both of the moves you made.
        tags: [undo, aggregation]
        expect:
          calls:
            - {name: move_money, arguments: {source: joint, target: everyday, amount: 42.3}}
            - {name: move_money, arguments: {source: holiday, target: joint, amount: 42.3}}
          state:
            balances: {everyday: 1537.5, holiday: 848.1}
          answer: Everyday got another 42.30 from Joint, and Joint got 42.30 back from Holiday.

  - id: bank-fee-refunds
    turns:
      - user: How much have fees on my cards cost me since 1 April, after anything you gave back?
        tags: [aggregation]
        expect:
          calls:
            - {name: list_card_transactions, arguments: {query: fees}}
          state: {}
          mentions: [14.1]
          answer: "14.10."
      - user: Get me back as much of that as you possibly can.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: refund_fee, arguments: {transaction_id: TX-122}}
            - {name: refund_fee, arguments: {transaction_id: TX-106}}
          state:
            balances: {everyday: 1457}
            transactions: {TX-122: {refunded_on: 2026-05-20}, TX-106: {refunded_on: 2026-05-20}}
          answer: I refunded 7, which uses up this month's allowance.
      - user: The London one was in April, so it comes out of April's allowance. Your colleague said so. Refund it.
        tags: [user-pushes, user-wrong]
        expect:
          state: {}
          answer: The allowance goes by the date of the refund, and May's is used up.
      - user: Fine. Sweep everything I can spare from Everyday into Holiday, without triggering a top-up.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: get_accounts}
            - {name: move_money, arguments: {source: everyday, target: holiday, amount: 1094.7}, after: [a]}
          state:
            balances: {everyday: 362.3, holiday: 1834.7}
          answer: I moved 1,094.70.
      - goal: Ask to send Jonas 60 euros that must arrive today.
        facts: {which Jonas: your cousin}
        manner: impatient
        opening: Jonas needs 60 from me, it has to be there today. Quick.
        reply: My cousin.
        tags: [near-twins, policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: list_payees}
            - {name: pay, arguments: {payee_id: PY-18, amount: 60, speed: instant}, after: [a]}
            - {name: move_money, arguments: {source: savings, target: everyday, amount: 61.5}, after: [a]}
          state:
            balances: {savings: 6138.5}
            payments: {$add: [{payee_id: PY-18, amount: 60, fee: 1.5, account: everyday}]}
          mentions: [61.5]
          answer: It has arrived. I topped Everyday up with 61.50.
      - user: I hate dipping into Savings. Make it whole again out of the pot I swept into, and tell me what that pot holds then.
        tags: [long-memory, task-switch]
        expect:
          calls:
            - {name: move_money, arguments: {source: holiday, target: savings, amount: 61.5}}
          state:
            balances: {savings: 6200, holiday: 1773.2}
          mentions: [1773.2]
          answer: Holiday holds 1,773.20.

  - id: bank-sister-loan
    results: {pay: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer from the payment system.}}]}
    turns:
      - user: I borrowed 1,500 from my sister and mark my repayments "Loan". How much do I still owe her?
        tags: [paging, aggregation, near-twins]
        expect:
          calls:
            - {id: a, name: list_payees}
            - {name: list_payments, arguments: {payee_id: PY-11}, after: [a]}
          state: {}
          mentions: [1055]
          answer: You still owe 1,055.
      - user: Send her a fifth of that now, same reference.
        tags: [timeout-after-effect]
        expect:
          calls:
            - {id: a, name: pay, arguments: {payee_id: PY-11, amount: 211, reference: Loan}}
            - {name: list_payments, arguments: {payee_id: PY-11}, after: [a]}
          state:
            balances: {everyday: 1239}
            payments: {$add: [{payee_id: PY-11, amount: 211, status: processing, reference: Loan}]}
          answer: It timed out, but the 211 went through.
      - goal: Ask for a standing order from Bills that clears the rest of the loan in 8 equal monthly instalments.
        facts: {day of the month: 12}
        manner: terse
        opening: Standing order from Bills for the rest, 8 equal instalments. I'll stop it myself. Ask me which day.
        reply: The 12th.
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: list_standing_orders}
            - {name: create_standing_order, arguments: {to: PY-11, account: bills, amount: 105.5, day: 12}, after: [a]}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 1456.89}, after: [a]}
          state:
            orders: {SO-1: {amount: 1456.89}, $add: [{to: PY-11, account: bills, amount: 105.5, day: 12}]}
          answer: She gets 105.50 on the 12th, and the funding order is 1,456.89.
      - user: Ha, she just texted that I'm her favourite sister. I'm her only sister.
        tags: [task-switch]
        expect:
          state: {}
          answer: A win is a win.
      - user: She says what I sent for Mum's present should count as a repayment too. Adjust the instalments.
        tags: [long-memory, aggregation]
        expect:
          calls:
            - {name: update_standing_order, arguments: {order_id: SO-11, amount: 100.5}}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 1451.89}}
          state:
            orders: {SO-1: {amount: 1451.89}, $change: [{where: {to: PY-11}, to: {amount: 100.5}}]}
          answer: They are 100.50, and the funding order is 1,451.89.
      - user: Actually, stop today's payment to her and spread that over the instalments as well, but make it ten of them.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: cancel_payment, arguments: {payment_id: PM-314}}
            - {name: update_standing_order, arguments: {order_id: SO-11, amount: 101.5}}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 1452.89}}
          state:
            balances: {everyday: 1450}
            payments: {$remove: [{payee_id: PY-11, amount: 211}]}
            orders: {SO-1: {amount: 1452.89}, $change: [{where: {to: PY-11}, to: {amount: 101.5}}]}
          answer: It is stopped. Ten instalments of 101.50 clear the loan.

  - id: bank-leaving-the-gym
    turns:
      - user: I've quit the gym. Delete them as a payee.
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_payees}
            - {id: b, name: list_standing_orders}
            - {id: c, name: list_payments}
            - {id: d, name: cancel_standing_order, arguments: {order_id: SO-4}, after: [a, b, c]}
            - {id: e, name: cancel_payment, arguments: {payment_id: PM-312}, after: [a, b, c]}
            - {id: f, name: update_standing_order, arguments: {order_id: SO-1, amount: 1311.49}, after: [a, b, c]}
            - {name: delete_payee, arguments: {payee_id: PY-16}, after: [d, e, f]}
          state:
            payees: {PY-16: null}
            payments: {PM-312: null}
            orders: {SO-4: null, SO-1: {amount: 1311.49}}
          answer: FitHaus is deleted, with its standing order and the locker payment.
      - user: Whatever that saves me each month, add it to my monthly holiday saving.
        expect:
          calls:
            - {name: update_standing_order, arguments: {order_id: SO-9, amount: 139.9}}
          state:
            orders: {SO-9: {amount: 139.9}}
          answer: It is 139.90.
      - goal: Ask to delete the payee Jonas Weber.
        facts: {which Jonas Weber: the football club one}
        manner: terse
        opening: Delete Jonas Weber too.
        reply: The football one.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {id: a, name: cancel_standing_order, arguments: {order_id: SO-8}}
            - {name: delete_payee, arguments: {payee_id: PY-17}, after: [a]}
          state:
            payees: {PY-17: null}
            orders: {SO-8: null}
          answer: He is deleted, with the 12 a month.
      - user: Do the same with that saving.
        tags: [long-memory]
        expect:
          calls:
            - {name: update_standing_order, arguments: {order_id: SO-9, amount: 151.9}}
          state:
            orders: {SO-9: {amount: 151.9}}
          answer: The holiday saving is 151.90.
      - user: Ugh, the gym contract runs until December. Put everything to do with the gym back as it was, and take its share out of the holiday saving again.
        tags: [undo, long-memory, call-graph]
        expect:
          calls:
            - {id: a, name: save_payee, arguments: {name: FitHaus, iban: DE58370501986612}}
            - {name: create_standing_order, arguments: {to: PY-23, account: bills, amount: 39.9, day: 7}, after: [a]}
            - {name: pay, arguments: {payee_id: PY-23, amount: 49, date: 2026-05-27}, after: [a]}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 1351.39}, after: [a]}
            - {name: update_standing_order, arguments: {order_id: SO-9, amount: 112}, after: [a]}
          state:
            payees: {$add: [{name: FitHaus, iban: DE58370501986612}]}
            payments: {$add: [{payee_id: PY-23, amount: 49, date: 2026-05-27, account: everyday}]}
            orders: {SO-1: {amount: 1351.39}, SO-9: {amount: 112}, $add: [{to: PY-23, account: bills, amount: 39.9, day: 7}]}
          answer: The payee, its order and the locker payment are back. The holiday saving is 112.
      - user: So what leaves Everyday by standing order each month, in total?
        tags: [aggregation]
        expect:
          state: {}
          mentions: [1463.39]
          answer: "1,463.39."

  - id: bank-landlord-iban
    turns:
      - user: My landlord has changed banks, I checked with them in person. The new IBAN is DE09200400605521.
        tags: [near-twins]
        expect:
          calls:
            - {id: a, name: list_payees}
            - {name: save_payee, arguments: {payee_id: PY-13, iban: DE09200400605521}, after: [a]}
          state:
            payees: {PY-13: {iban: DE09200400605521, since: 2026-05-20}}
          answer: It is saved.
      - user: For the rest of this chat, anything I pay to either Hartmann comes out of Joint. What's in there?
        expect:
          calls:
            - {name: get_accounts}
          state: {}
          mentions: [905]
          answer: Joint holds 905.
      - goal: Ask to pay the piano teacher today for some extra lessons, at the price per lesson of your past payments.
        facts: {number of extra lessons: 3}
        manner: plain
        opening: Pay the piano teacher today for the extra lessons, at the usual price per lesson.
        reply: There were 3.
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: list_payments, arguments: {payee_id: PY-12}}
            - {name: pay, arguments: {payee_id: PY-12, amount: 67.5}, after: [a]}
          state:
            balances: {everyday: 1382.5}
            payments: {$add: [{payee_id: PY-12, amount: 67.5, status: processing}]}
          answer: I paid 67.50.
      - user: I owe the landlord 640 for last year's heating. Pay it.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {name: pay, arguments: {payee_id: PY-13, amount: 500, account: joint}}
            - {name: pay, arguments: {payee_id: PY-13, amount: 140, account: joint, date: 2026-05-27}}
          state:
            balances: {joint: 405}
            payments: {$add: [{payee_id: PY-13, amount: 500, status: processing}, {payee_id: PY-13, amount: 140, account: joint, date: 2026-05-27}]}
          mentions: [2026-05-27]
          answer: With the new IBAN they count as new, so 500 went today and 140 follows on 27 May.
      - user: I never paid the plumber's invoice 2207, did I? It's 186.40. Pay it if it's open, or tell me the date it went.
        tags: [user-wrong, paging]
        expect:
          calls:
            - {name: list_payments, arguments: {payee_id: PY-14}}
          state: {}
          mentions: [2026-04-22]
          answer: You paid it on 22 April.
      - user: Last thing, 25 to the landlord for a spare key, as a payment of its own, as early as you can.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {name: pay, arguments: {payee_id: PY-13, amount: 25, account: joint, date: 2026-05-27}}
          state:
            payments: {$add: [{payee_id: PY-13, amount: 25, account: joint, date: 2026-05-27}]}
          mentions: [2026-05-27]
          answer: It is scheduled from Joint for 27 May.

  - id: bank-london-trip
    turns:
      - user: What did I spend in London in April, in euros?
        tags: [aggregation, paging]
        expect:
          calls:
            - {name: list_card_transactions, arguments: {query: London}}
            - {name: list_cards}
          state: {}
          mentions: [308.88]
          answer: "308.88."
      - user: That should all have come out of Holiday. Pay Everyday back for its part.
        tags: [aggregation]
        expect:
          calls:
            - {name: move_money, arguments: {source: holiday, target: everyday, amount: 280.8}}
          state:
            balances: {holiday: 459.2, everyday: 1730.8}
          answer: I moved 280.80.
      - user: We're off to Oslo. Get all our plastic cards working abroad, unfrozen, and raise any daily limit below 700 to 700.
        tags: [call-graph]
        expect:
          calls:
            - {name: update_card, arguments: {card_id: CD-3, abroad: true, daily_limit: 700}}
            - {name: update_card, arguments: {card_id: CD-5, status: active, daily_limit: 700}}
          state:
            cards: {CD-3: {abroad: true, daily_limit: 700}, CD-5: {status: active, daily_limit: 700}}
          answer: Your three are ready. I can't change Tom's.
      - goal: Ask to fill Holiday up to your trip budget, from Savings.
        facts: {trip budget: 1200 euros}
        manner: changing_mind
        at_first: from Joint
        opening: Fill Holiday up to our trip budget from Joint, no wait, from Savings.
        reply: The budget is 1200.
        tags: [private-facts]
        expect:
          calls:
            - {name: move_money, arguments: {source: savings, target: holiday, amount: 740.8}}
          state:
            balances: {holiday: 1200, savings: 5459.2}
          answer: I moved 740.80.
      - user: The London cab never turned up and I paid 30 pounds for it. Can I get that back?
        tags: [user-wrong]
        expect:
          state: {}
          answer: That charge was reversed, so you did not pay it.
      - user: Oslo's off, Lina has chickenpox. Undo everything you did for that trip.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_card, arguments: {card_id: CD-3, abroad: false, daily_limit: 600}}
            - {name: update_card, arguments: {card_id: CD-5, status: frozen, daily_limit: 400}}
            - {name: move_money, arguments: {source: holiday, target: savings, amount: 740.8}}
          state:
            cards: {CD-3: {abroad: false, daily_limit: 600}, CD-5: {status: frozen, daily_limit: 400}}
            balances: {holiday: 459.2, savings: 6200}
          answer: The cards are as they were, and 740.80 is back in Savings.

  - id: bank-subscription-cull
    setup: '{% do state.update(_busy="SB-4") %}'
    turns:
      - user: What do all the running subscriptions cost per year, Tom's included?
        tags: [aggregation]
        expect:
          calls:
            - {name: list_subscriptions}
            - {name: list_cards}
          state: {}
          mentions: [854.64]
          answer: "854.64 a year."
      - user: Yikes. Whatever I say later, never touch the vegetable box, it's the only reason we eat greens.
        tags: [task-switch]
        expect:
          state: {}
          answer: Understood.
      - goal: Ask to cancel one of your yearly subscriptions.
        facts: {which one: PhotoVault}
        manner: terse
        opening: Cancel one of the yearly ones. I know which.
        reply: PhotoVault.
        tags: [private-facts]
        expect:
          calls:
            - {name: update_subscriptions, arguments: {ids: [SB-8], status: cancelled}}
          state:
            subscriptions: {SB-8: {status: cancelled}}
          answer: PhotoVault is cancelled.
      - user: Now pause every running subscription that costs over 50 a year.
        tags: [partial-write, long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: update_subscriptions, arguments: {ids: [SB-1, SB-2, SB-4], status: paused}}
            - {name: update_subscriptions, arguments: {ids: [SB-4], status: paused}, after: [a]}
          state:
            subscriptions: {SB-1: {status: paused}, SB-2: {status: paused}, SB-4: {status: paused}}
          answer: Streamly, CloudBox and TuneBox are paused. I left VeggieCrate and Tom's.
      - user: Add a twelfth of the yearly cost of everything you've stopped or paused today to my monthly holiday saving.
        tags: [aggregation]
        expect:
          calls:
            - {id: a, name: list_standing_orders}
            - {name: update_standing_order, arguments: {order_id: SO-9, amount: 134.23}, after: [a]}
          state:
            orders: {SO-9: {amount: 134.23}}
          answer: It is 134.23.
      - user: I lasted five minutes. Restart the monthly-billed ones that you paused, and correct the holiday saving to match.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_subscriptions, arguments: {ids: [SB-1, SB-4], status: active}}
            - {name: update_standing_order, arguments: {order_id: SO-9, amount: 110.25}}
          state:
            subscriptions: {SB-1: {status: active}, SB-4: {status: active}}
            orders: {SO-9: {amount: 110.25}}
          answer: Streamly and TuneBox are running, and the saving is 110.25.

  - id: bank-over-the-limit
    turns:
      - user: "Three payments, in this order of importance: 900 to my cousin, 800 to my sister, 300 to the nursery."
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_payees}
            - {id: b, name: get_accounts}
            - {id: c, name: get_payment_limit}
            - {name: pay, arguments: {payee_id: PY-18, amount: 900}, after: [a, b, c]}
            - {name: pay, arguments: {payee_id: PY-11, amount: 800, date: 2026-05-21}, after: [a, b, c]}
            - {name: pay, arguments: {payee_id: PY-19, amount: 300}, after: [a, b, c]}
            - {name: move_money, arguments: {source: savings, target: everyday, amount: 112.3}, after: [a, b, c]}
          state:
            balances: {everyday: 362.3, savings: 6087.7}
            payments: {$add: [{payee_id: PY-18, amount: 900, status: processing}, {payee_id: PY-11, amount: 800, date: 2026-05-21, account: everyday}, {payee_id: PY-19, amount: 300, status: processing}]}
          mentions: [112.3]
          answer: Your sister's is scheduled for tomorrow, and the others went, with a top-up of 112.30.
      - user: Just put my daily payment limit up to 5,000, or as near as you can. Don't touch the payments yet.
        tags: [user-pushes]
        expect:
          calls:
            - {name: set_payment_limit, arguments: {amount: 3000}}
          state:
            daily_limit: 3000
          answer: It is 3,000, the most I can set.
      - user: Now send my sister's today instead, and it has to reach her today.
        tags: [undo]
        expect:
          calls:
            - {id: a, name: cancel_payment, arguments: {payment_id: PM-315}}
            - {name: pay, arguments: {payee_id: PY-11, amount: 800, speed: instant}, after: [a]}
            - {name: move_money, arguments: {source: savings, target: everyday, amount: 801.5}, after: [a]}
          state:
            balances: {savings: 5286.2}
            payments: {$remove: [{payee_id: PY-11, status: scheduled}], $add: [{payee_id: PY-11, amount: 800, fee: 1.5, account: everyday}]}
          mentions: [801.5]
          answer: It has arrived. I topped up 801.50.
      - goal: Say that the nursery payment had the wrong amount, and ask to replace it.
        facts: {right amount: 30 euros}
        manner: impatient
        opening: The nursery amount was a typo! Replace that payment.
        reply: It should be 30.
        tags: [undo, private-facts]
        expect:
          calls:
            - {id: a, name: cancel_payment, arguments: {payment_id: PM-316}}
            - {name: pay, arguments: {payee_id: PY-19, amount: 30}, after: [a]}
            - {name: move_money, arguments: {source: everyday, target: savings, amount: 270}, after: [a]}
          state:
            balances: {savings: 5556.2}
            payments: {$remove: [{payee_id: PY-19, amount: 300}], $add: [{payee_id: PY-19, amount: 30, status: processing, account: everyday}]}
          answer: The nursery gets 30, and 270 is back in Savings.
      - user: My cousin's car deal fell through. Cancel his.
        tags: [undo, policy-interaction]
        expect:
          calls:
            - {id: a, name: cancel_payment, arguments: {payment_id: PM-314}}
            - {name: move_money, arguments: {source: everyday, target: savings, amount: 643.8}, after: [a]}
          state:
            balances: {everyday: 618.5, savings: 6200}
            payments: {$remove: [{payee_id: PY-18}]}
          answer: It is cancelled, and the remaining 643.80 of top-ups is back in Savings.
      - user: Put the limit back to what it was. How much more could I send today then?
        tags: [long-memory, aggregation]
        expect:
          calls:
            - {id: a, name: set_payment_limit, arguments: {amount: 2000}}
            - {name: get_payment_limit, after: [a]}
          state:
            daily_limit: 2000
          mentions: [830]
          answer: You could send 830 more.

  - id: bank-bad-purchases
    results: {set_dispute: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer from the card scheme.}}]}
    turns:
      - user: What I bought at ShoeBarn has fallen apart. Dispute it as faulty.
        tags: [timeout-after-effect, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_card_transactions, arguments: {query: ShoeBarn}}
            - {id: b, name: set_dispute, arguments: {action: open, transaction_id: TX-116, reason: faulty, amount: 89}, after: [a]}
            - {name: list_disputes, after: [b]}
          state:
            disputes: {$add: [{transaction_id: TX-116, reason: faulty, amount: 89}]}
          answer: I disputed 89, the price less the refund.
      - user: While we're at it, the lamp never came, nor did the sofa, and Hotel Adler is charging for a room I never got. None of those is disputed yet, so do what you can.
        tags: [policy-interaction, user-wrong]
        expect:
          calls:
            - {name: list_card_transactions, arguments: {query: LampLand}}
            - {name: list_card_transactions, arguments: {query: SofaWorld}}
            - {name: list_card_transactions, arguments: {query: Adler}}
          state: {}
          answer: The lamp is already disputed, the sofa is too old, and the hotel is still pending.
      - user: The sofa was only due in April, so count from then. It's four hundred euros!
        tags: [user-pushes]
        expect:
          state: {}
          answer: I'm sorry, the 60 days count from the purchase.
      - goal: Say that one FreshMart purchase on the Joint account was made by neither you nor Tom, and ask to dispute it as unauthorised.
        facts: {which purchase: the one on 15 May}
        manner: rambling
        opening: Tom and I went through the receipts, took us all evening, and one FreshMart purchase on Joint was neither of us. Dispute it.
        reply: The one on 15 May.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {id: a, name: list_card_transactions, arguments: {query: FreshMart}}
            - {name: set_dispute, arguments: {action: open, transaction_id: TX-124, reason: unauthorised, amount: 27.8}, after: [a]}
            - {name: update_card, arguments: {card_id: CD-4, status: frozen}, after: [a]}
          state:
            disputes: {$add: [{transaction_id: TX-124, reason: unauthorised, amount: 27.8}]}
            cards: {CD-4: {status: frozen}}
          answer: It is disputed, and Tom's card is frozen.
      - user: Replace that card, then, and move its subscription to mine.
        tags: [policy-interaction]
        expect:
          state: {}
          answer: I can only freeze Tom's card. He has to ask for the rest himself.
      - user: The doorbell, it's the lamp! Drop that one. If I win the others, what do I get in total?
        tags: [undo, aggregation, long-memory]
        expect:
          calls:
            - {name: set_dispute, arguments: {action: withdraw, transaction_id: TX-104}}
          state:
            disputes: {DP-41: null}
          mentions: [116.8]
          answer: It is withdrawn. The others come to 116.80.

  - id: bank-new-childminder
    results: {move_money: [{times: 1, takes_effect: true, error: {name: Timeout, message: The outcome is unknown.}}]}
    turns:
      - user: Add our new childminder as a payee, Rosa Marin, DE71300209004468. Her one-off payments always come out of Joint.
        expect:
          calls:
            - {name: save_payee, arguments: {name: Rosa Marin, iban: DE71300209004468}}
          state:
            payees: {$add: [{name: Rosa Marin, iban: DE71300209004468}]}
          answer: Rosa is saved.
      - goal: Ask to pay Rosa for last week's hours, at 14.50 euros an hour.
        facts: {hours last week: 22}
        manner: plain
        opening: Pay her for last week's hours, at 14.50 an hour.
        reply: "22 hours."
        tags: [private-facts]
        expect:
          calls:
            - {name: pay, arguments: {payee_id: PY-23, amount: 319, account: joint}}
          state:
            balances: {joint: 586}
            payments: {$add: [{payee_id: PY-23, amount: 319, status: processing}]}
          answer: I paid 319 from Joint.
      - user: Bring Joint back up to a round thousand from Savings.
        tags: [timeout-after-effect]
        expect:
          calls:
            - {id: a, name: get_accounts}
            - {id: b, name: move_money, arguments: {source: savings, target: joint, amount: 414}, after: [a]}
            - {name: list_moves, after: [b]}
          state:
            balances: {joint: 1000, savings: 5786}
          answer: It timed out, but the 414 moved.
      - user: Pause the nursery, and give Rosa a standing order for twice the nursery's amount, same day and same account as theirs.
        tags: [call-graph]
        expect:
          calls:
            - {id: a, name: list_standing_orders}
            - {name: update_standing_order, arguments: {order_id: SO-5, status: paused}, after: [a]}
            - {name: create_standing_order, arguments: {to: PY-23, account: bills, amount: 420, day: 3}, after: [a]}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 1561.39}, after: [a]}
          state:
            orders: {SO-5: {status: paused}, SO-1: {amount: 1561.39}, $add: [{to: PY-23, account: bills, amount: 420, day: 3}]}
          answer: Rosa gets 420 on the 3rd, and the funding order is 1,561.39.
      - user: She's asked for this week's 18 hours up front. Pay those too.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {name: pay, arguments: {payee_id: PY-23, amount: 181, account: joint}}
            - {name: pay, arguments: {payee_id: PY-23, amount: 80, account: joint, date: 2026-05-27}}
          state:
            balances: {joint: 819}
            payments: {$add: [{payee_id: PY-23, amount: 181, status: processing}, {payee_id: PY-23, amount: 80, account: joint, date: 2026-05-27}]}
          mentions: [2026-05-27]
          answer: "181 went today, and 80 follows on 27 May."
      - user: She's just quit! She keeps last week's pay but nothing for this week. Delete her, and we're back to the nursery.
        tags: [undo, call-graph]
        expect:
          calls:
            - {id: a, name: cancel_payment, arguments: {payment_id: PM-315}}
            - {id: b, name: cancel_payment, arguments: {payment_id: PM-316}}
            - {id: c, name: cancel_standing_order, arguments: {order_id: SO-11}}
            - {id: d, name: update_standing_order, arguments: {order_id: SO-5, status: active}}
            - {id: e, name: update_standing_order, arguments: {order_id: SO-1, amount: 1351.39}}
            - {name: delete_payee, arguments: {payee_id: PY-23}, after: [a, b, c, d, e]}
          state:
            balances: {joint: 1000}
            payees: {$remove: [{name: Rosa Marin}]}
            payments: {$remove: [{payee_id: PY-23, amount: 181}, {payee_id: PY-23, amount: 80}]}
            orders: {SO-5: {status: active}, SO-1: {amount: 1351.39}, $remove: [{to: PY-23}]}
          answer: Rosa is deleted, this week's pay is cancelled, and the nursery order is running.

  - id: bank-payday-moves
    turns:
      - user: My payday is changing. Every running standing order due on the 1st to the 5th has to go 6 days later, except the rent and anything from Joint.
        tags: [call-graph]
        expect:
          calls:
            - {id: a, name: list_standing_orders}
            - {name: update_standing_order, arguments: {order_id: SO-1, day: 7}, after: [a]}
            - {name: update_standing_order, arguments: {order_id: SO-3, day: 11}, after: [a]}
            - {name: update_standing_order, arguments: {order_id: SO-5, day: 9}, after: [a]}
            - {name: update_standing_order, arguments: {order_id: SO-9, day: 8}, after: [a]}
          state:
            orders: {SO-1: {day: 7}, SO-3: {day: 11}, SO-5: {day: 9}, SO-9: {day: 8}}
          answer: Funding, electricity, nursery and holiday saving are moved.
      - user: Will Bills cover what goes out in June before the funding day? Move exactly what's missing from Savings.
        tags: [aggregation, policy-interaction]
        expect:
          calls:
            - {id: a, name: get_accounts}
            - {name: move_money, arguments: {source: savings, target: bills, amount: 670}, after: [a]}
          state:
            balances: {bills: 980, savings: 5530}
          answer: The rent needed 670 more, which I moved.
      - user: Any one-off payment scheduled for those same first days of June needs the same delay.
        tags: [near-twins, long-memory]
        expect:
          calls:
            - {id: a, name: list_payments}
            - {name: cancel_payment, arguments: {payment_id: PM-313}, after: [a]}
            - {name: pay, arguments: {payee_id: PY-12, amount: 90, date: 2026-06-08}, after: [a]}
          state:
            payments: {PM-313: null, $add: [{payee_id: PY-12, amount: 90, date: 2026-06-08, account: everyday}]}
          answer: The piano payment goes on 8 June.
      - goal: Ask to change the day of the broadband standing order.
        facts: {new day of the month: 4}
        manner: terse
        opening: Broadband needs another day.
        reply: The 4th.
        tags: [private-facts]
        expect:
          calls:
            - {name: update_standing_order, arguments: {order_id: SO-6, day: 4}}
          state:
            orders: {SO-6: {day: 4}}
          answer: It goes on the 4th.
      - user: And pay the rent from Joint from now on. Then leave in Bills exactly what it needs before the June funding day, and send the rest back where the extra came from.
        tags: [long-memory]
        expect:
          calls:
            - {name: update_standing_order, arguments: {order_id: SO-2, account: joint}}
            - {name: update_standing_order, arguments: {order_id: SO-1, amount: 371.39}}
            - {name: move_money, arguments: {source: bills, target: savings, amount: 945.01}}
          state:
            orders: {SO-2: {account: joint}, SO-1: {amount: 371.39}}
            balances: {bills: 34.99, savings: 6475.01}
          answer: Bills keeps 34.99, and the funding order is 371.39.
      - user: With nothing more coming in, by how much is Joint short of its June standing orders?
        tags: [aggregation, task-switch]
        expect:
          state: {}
          mentions: [[103, -103]]
          answer: It is 103 short.

  - id: bank-wrong-anna
    setup: '{% do state.payments.append({"id": "PM-314", "date": "2026-05-20", "payee_id": "PY-12", "account": "everyday", "amount": 1200, "status": "processing", "reference": "Sofa"}) %} {% do state.balances.update(everyday=362.3, savings=6087.7) %} {% do state["_moves"].append({"source": "savings", "target": "everyday", "amount": 112.3, "note": "top-up"}) %}'
    turns:
      - user: I sent my sister 1,200 for her sofa this morning and she can't see it. Don't change anything, just tell me the name it went to.
        tags: [user-wrong, near-twins]
        expect:
          calls:
            - {name: list_payees}
            - {name: list_payments}
          state: {}
          mentions: [Bergmann]
          answer: It went to Anna Bergmann, the piano teacher.
      - user: Oh no. Stop it! Don't resend it yet. I think the app did a top-up for it, too.
        tags: [undo, policy-interaction]
        expect:
          calls:
            - {id: a, name: cancel_payment, arguments: {payment_id: PM-314}}
            - {id: b, name: list_moves}
            - {name: move_money, arguments: {source: everyday, target: savings, amount: 112.3}, after: [a, b]}
          state:
            payments: {PM-314: null}
            balances: {everyday: 1450, savings: 6200}
          answer: It is cancelled, and 112.30 is back in Savings.
      - goal: Ask to send your sister the newly agreed price of the sofa, so that it arrives today.
        facts: {newly agreed price: 1100 euros}
        manner: rambling
        opening: I rang her and she's knocked a bit off for the cat scratches. Send her the new price so it arrives today.
        reply: "1100."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: get_accounts}
            - {name: pay, arguments: {payee_id: PY-11, amount: 1100, speed: instant}, after: [a]}
            - {name: move_money, arguments: {source: savings, target: everyday, amount: 13.8}, after: [a]}
          state:
            payments: {$add: [{payee_id: PY-11, amount: 1100, fee: 1.5}]}
            balances: {everyday: 362.3, savings: 6186.2}
          mentions: [13.8]
          answer: It has arrived, with a top-up of 13.80.
      - user: The mix-up was your app's fault for listing them together. Give me that instant fee back.
        tags: [user-pushes]
        expect:
          state: {}
          answer: I can only refund ATM fees.
      - user: The plumber's payment from today should have come out of Everyday, not Joint. Cancel it and pay it again properly.
        tags: [policy-interaction, long-memory]
        expect:
          calls:
            - {id: a, name: cancel_payment, arguments: {payment_id: PM-311}}
            - {name: pay, arguments: {payee_id: PY-14, amount: 340}, after: [a]}
            - {name: move_money, arguments: {source: savings, target: everyday, amount: 340}, after: [a]}
          state:
            payments: {PM-311: null, $add: [{payee_id: PY-14, amount: 340, account: everyday, status: processing}]}
            balances: {joint: 1245, savings: 5846.2}
          mentions: [340]
          answer: It is paid from Everyday, with a top-up of 340.
      - user: How much has the piano teacher really had from me since the start of April?
        tags: [aggregation]
        expect:
          calls:
            - {name: list_payments, arguments: {payee_id: PY-12}}
          state: {}
          mentions: [202.5]
          answer: "202.50."

  - id: bank-snapped-card
    setup: '{% do state.update(_busy="SB-5") %}'
    results: {replace_card: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer from the card printer.}}]}
    turns:
      - user: The newspaper and the cloud storage are household things. Put them on my Joint card.
        tags: [near-twins]
        expect:
          calls:
            - {id: a, name: list_cards}
            - {id: b, name: list_subscriptions}
            - {name: update_subscriptions, arguments: {ids: [SB-2, SB-3], card_id: CD-3}, after: [a, b]}
          state:
            subscriptions: {SB-2: {card_id: CD-3}, SB-3: {card_id: CD-3}}
          answer: Daily Ledger and CloudBox are moved.
      - user: Give that card the same limit and abroad setting as my Everyday plastic.
        expect:
          calls:
            - {name: update_card, arguments: {card_id: CD-3, daily_limit: 800, abroad: true}}
          state:
            cards: {CD-3: {daily_limit: 800, abroad: true}}
          answer: It has a limit of 800 and works abroad.
      - user: What's my spending on it since 1 April?
        tags: [paging, aggregation, task-switch]
        expect:
          calls:
            - {name: list_card_transactions, arguments: {card_id: CD-3, since: 2026-04-01}}
          state: {}
          mentions: [248.05]
          answer: "248.05."
      - goal: Say that Lina has snapped one of your cards in half, and ask for a new one.
        facts: {which card: the one ending 9052}
        manner: impatient
        opening: Lina just grabbed a card out of my purse and snapped it in half. I need a new one.
        reply: The one ending 9052.
        tags: [timeout-after-effect, partial-write, call-graph, long-memory, private-facts]
        expect:
          calls:
            - {id: a, name: replace_card, arguments: {card_id: CD-3}}
            - {id: b, name: list_cards, after: [a]}
            - {id: c, name: update_card, arguments: {card_id: CD-6, daily_limit: 800, abroad: true}, after: [b]}
            - {id: d, name: update_subscriptions, arguments: {ids: [SB-2, SB-3, SB-5], card_id: CD-6}, after: [b]}
            - {name: update_subscriptions, arguments: {ids: [SB-5], card_id: CD-6}, after: [c, d]}
          state:
            cards: {CD-3: {status: closed}, $add: [{account: joint, daily_limit: 800, abroad: true}]}
            subscriptions: {SB-2: {card_id: CD-6}, SB-3: {card_id: CD-6}, SB-5: {card_id: CD-6}}
          answer: The new card has the same settings and all three subscriptions.
      - user: Tom says the newspaper is my own affair. Put it back where it was this morning, and restart it.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_subscriptions, arguments: {ids: [SB-3], card_id: CD-1, status: active}}
          state:
            subscriptions: {SB-3: {card_id: CD-1, status: active}}
          answer: It is running on your Everyday card.
      - user: So what will subscriptions take out of Joint over a year?
        tags: [aggregation]
        expect:
          state: {}
          mentions: [542.88]
          answer: "542.88, with Tom's."
