description: An online grocer's cart, orders, returns, exchanges, coupons, delivery slots and loyalty points.
now: 2026-03-10T09:00
tags: [grocer]
system: |
  You are the assistant of Larder, an online grocer. Mara Lindqvist is signed in. Prices are in euros.
  The tools do not enforce these rules. You must, and you make no exceptions.
  1. Do what is asked at once, without asking for confirmation, along with whatever these rules make necessary. Ask only for a detail that you cannot look up. If part of a request is not allowed, do the rest and say so.
  2. Only orders with the status open can be changed or cancelled. Change an order in place: never cancel it to order again.
  3. An order takes one coupon, and a coupon serves one order. The order qualifies if its goods without alcohol reach the coupon's minimum and it is delivered by the coupon's last day. When a change ends that, swap in the unused coupon that qualifies and saves most, or remove the coupon if there is none. Otherwise touch coupons only when asked.
  4. Points are spent in hundreds, 100 to the euro, on at most 20% of an order's goods, alcohol included. When a change breaks that limit, lower the points to the most allowed. Otherwise touch points only when asked.
  5. Chilled goods need a cooled slot. When they join an order in an uncooled slot, move it to that day's cheapest cooled slot that has room.
  6. An order with alcohol is handed over in person: switch it when alcohol joins it.
  7. Never send a product to an address whose note names an allergen that it contains or may contain.
  8. If stock is short, take as many as there are. Substitute only what the customer tells you to.
  9. When the customer takes a change back, also reverse whatever these rules changed because of it.
  10. Unwanted homeware can be returned within 30 days of delivery, and pantry goods within 14. Chilled goods and alcohol cannot.
  11. Damaged or missing goods of any category get a claim, not a return, within 7 days of delivery.
  12. Homeware that could be returned can instead be exchanged for another size, colour or model.
  13. A unit is refunded or exchanged only once; rejected requests do not count. A refund goes to the card that paid, and to the wallet only if that card is closed.
  14. On request, grant 200 points for a delivery of the last 30 days that came over 30 minutes after its slot ended, once per order. Grant points for nothing else.
  15. After a timeout, check what happened before you try again.
state:
  addresses:
    - {id: A-1, label: Home, street: 14 Birch Row}
    - {id: A-2, label: Mum, street: 3 Quay Street, note: Allergic to nuts.}
    - {id: A-3, label: Office, street: 80 Mill Lane}
  cards:
    - {id: C-1, name: Visa 4412, status: active, default: true}
    - {id: C-2, name: Mastercard 9031, status: closed}
    - {id: C-3, name: Visa 4421 (work), status: active}
  earned_points: 2400
  grants:
    - {id: G-51, order: O-706, points: 200}
  products:
    - {id: P-11, name: Whole milk 1 l, category: chilled, price: 1.3, stock: 40}
    - {id: P-12, name: Whole milk 2 l, category: chilled, price: 2.4, stock: 40}
    - {id: P-13, name: Oat milk 1 l, category: pantry, price: 2.1, stock: 40}
    - {id: P-14, name: Oat milk barista 1 l, category: pantry, price: 2.6, stock: 4}
    - {id: P-15, name: Greek yoghurt 500 g, category: chilled, price: 2.8, stock: 20}
    - {id: P-16, name: Salmon fillets 400 g, category: chilled, price: 9.5, stock: 9}
    - {id: P-17, name: Butter 250 g, category: chilled, price: 3.2, stock: 20}
    - {id: P-21, name: Coffee beans 500 g, category: pantry, price: 8.9, stock: 30}
    - {id: P-22, name: Coffee beans decaf 500 g, category: pantry, price: 9.4, stock: 3}
    - {id: P-23, name: Ground coffee 500 g, category: pantry, price: 7.6, stock: 30}
    - {id: P-25, name: Olive oil 750 ml, category: pantry, price: 11, stock: 12}
    - {id: P-26, name: Spaghetti pasta 500 g, category: pantry, price: 1.6, stock: 50, contains: gluten}
    - {id: P-27, name: Spaghetti pasta gluten-free 500 g, category: pantry, price: 2.7, stock: 3}
    - {id: P-28, name: Basmati rice 1 kg, category: pantry, price: 3.8, stock: 25}
    - {id: P-31, name: Granola honey 500 g, category: pantry, price: 3.9, stock: 15, contains: nuts}
    - {id: P-32, name: Granola berry 500 g, category: pantry, price: 4.2, stock: 15, may_contain: nuts}
    - {id: P-33, name: Granola cocoa 750 g, category: pantry, price: 5.7, stock: 15, may_contain: nuts}
    - {id: P-34, name: Granola apple 375 g, category: pantry, price: 3.6, stock: 15}
    - {id: P-35, name: Granola seed 1 kg, category: pantry, price: 7.2, stock: 0}
    - {id: P-36, name: Granola plain 500 g, category: pantry, price: 4.5, stock: 15}
    - {id: P-41, name: Rioja red wine, category: alcohol, price: 12, stock: 24}
    - {id: P-42, name: Rioja Reserva red wine, category: alcohol, price: 18, stock: 2}
    - {id: P-51, name: Frying pan 24 cm, category: homeware, price: 24, stock: 5}
    - {id: P-52, name: Frying pan 28 cm, category: homeware, price: 31, stock: 5}
    - {id: P-53, name: Frying pan 28 cm induction, category: homeware, price: 38, stock: 5}
    - {id: P-54, name: Mugs blue (each), category: homeware, price: 6.5, stock: 12}
    - {id: P-55, name: Mugs green (each), category: homeware, price: 7, stock: 3}
    - {id: P-56, name: Kettle, category: homeware, price: 35, stock: 4}
    - {id: P-57, name: Tea towels (set), category: homeware, price: 8, stock: 10}
  slots:
    - {id: S-111, date: 2026-03-11, hours: "08:00-10:00", cooled: true, fee: 3, full: false}
    - {id: S-112, date: 2026-03-11, hours: "18:00-20:00", cooled: false, fee: 1, full: false}
    - {id: S-121, date: 2026-03-12, hours: "08:00-10:00", cooled: false, fee: 0, full: false}
    - {id: S-122, date: 2026-03-12, hours: "12:00-14:00", cooled: true, fee: 2, full: false}
    - {id: S-123, date: 2026-03-12, hours: "18:00-20:00", cooled: true, fee: 3.5, full: false}
    - {id: S-131, date: 2026-03-13, hours: "08:00-10:00", cooled: true, fee: 2.5, full: false}
    - {id: S-132, date: 2026-03-13, hours: "12:00-14:00", cooled: false, fee: 0, full: false}
    - {id: S-133, date: 2026-03-13, hours: "15:00-17:00", cooled: true, fee: 1.5, full: true}
    - {id: S-134, date: 2026-03-13, hours: "17:00-19:00", cooled: false, fee: 1, full: false}
    - {id: S-135, date: 2026-03-13, hours: "19:00-21:00", cooled: true, fee: 3, full: false}
    - {id: S-141, date: 2026-03-14, hours: "09:00-11:00", cooled: false, fee: 1, full: false}
    - {id: S-142, date: 2026-03-14, hours: "11:00-13:00", cooled: true, fee: 4, full: false}
    - {id: S-143, date: 2026-03-14, hours: "14:00-16:00", cooled: true, fee: 2, full: false}
    - {id: S-144, date: 2026-03-14, hours: "16:00-18:00", cooled: true, fee: 1, full: true}
  coupons:
    - {id: BIG15, saves: 15, minimum: 100, last_day: 2026-03-31}
    - {id: SPRING10, saves: 10, minimum: 70, last_day: 2026-03-31}
    - {id: WINTER8, saves: 8, minimum: 40, last_day: 2026-02-28}
    - {id: FRESH6, saves: 6, minimum: 45, last_day: 2026-03-12}
    - {id: TAKE4, saves: 4, minimum: 35, last_day: 2026-04-30}
    - {id: HELLO3, saves: 3, minimum: 25, last_day: 2026-04-30}
  cart: {}
  # `lines` maps products to quantities. `paid` holds the unit prices that differ from today's.
  orders:
    - {id: O-713, status: open, slot: S-141, address: A-3, handover: doorstep, card: C-3, coupon: TAKE4, points: 0,
       lines: {P-21: 3, P-14: 2, P-31: 2}}
    - {id: O-712, status: open, slot: S-132, address: A-2, handover: doorstep, card: C-1, coupon: none, points: 0,
       lines: {P-23: 1, P-26: 4, P-28: 2, P-13: 3}}
    - {id: O-711, status: open, slot: S-123, address: A-1, handover: in_person, card: C-1, coupon: SPRING10, points: 1500,
       lines: {P-11: 4, P-16: 2, P-21: 2, P-25: 2, P-15: 3, P-41: 1}}
    - {id: O-710, status: packed, slot: S-111, address: A-1, handover: doorstep, card: C-1, coupon: none, points: 0,
       lines: {P-12: 2, P-17: 1, P-21: 1, P-28: 2}}
    - {id: O-709, status: delivered, date: 2026-03-07, hours: "09:00-11:00", arrived: "11:42", address: A-1, card: C-1,
       lines: {P-15: 4, P-16: 1, P-54: 4, P-21: 2, P-41: 2}, paid: {P-54: 5.5, P-21: 7.9}}
    - {id: O-708, status: delivered, date: 2026-03-04, hours: "12:00-14:00", arrived: "14:25", address: A-2, card: C-1,
       lines: {P-23: 2, P-17: 2, P-57: 1}}
    - {id: O-707, status: cancelled, date: 2026-03-01, hours: "09:00-11:00", address: A-1, card: C-1,
       lines: {P-21: 4, P-56: 1}}
    - {id: O-706, status: delivered, date: 2026-02-26, hours: "08:00-10:00", arrived: "10:55", address: A-3, card: C-2,
       lines: {P-21: 3, P-14: 4, P-55: 2}}
    - {id: O-705, status: delivered, date: 2026-02-20, hours: "18:00-20:00", arrived: "19:10", address: A-1, card: C-2,
       lines: {P-51: 1, P-25: 2, P-22: 1}, paid: {P-51: 21}}
    - {id: O-704, status: delivered, date: 2026-02-12, hours: "08:00-10:00", arrived: "11:05", address: A-1, card: C-1,
       lines: {P-56: 1, P-21: 1, P-11: 6, P-54: 2}, paid: {P-56: 32}}
    - {id: O-703, status: delivered, date: 2026-02-03, hours: "18:00-20:00", arrived: "20:50", address: A-1, card: C-1,
       lines: {P-52: 1, P-21: 2, P-57: 2}, paid: {P-21: 8.4}}
  requests:
    - {id: R-301, kind: return, order: O-704, product: P-54, quantity: 1, refund_to: card, refund: 6.5, status: paid}
    - {id: R-302, kind: return, order: O-705, product: P-25, quantity: 1, refund_to: wallet, refund: 11, status: rejected}
    - {id: R-303, kind: return, order: O-706, product: P-14, quantity: 2, refund_to: wallet, refund: 5.2, status: pending}
    - {id: R-304, kind: claim, order: O-709, product: P-15, quantity: 1, refund_to: card, refund: 2.8, status: paid}
macros: |
  % macro product(id)
  %   do return(require(find(state.products, id=id), "NoSuchProduct"))
  % endmacro
  % macro order(id)
  %   do return(require(find(state.orders, id=id), "NoSuchOrder"))
  % endmacro
  % macro upcoming(id)
  %   do require(order(id).status in ["open", "packed"], "OrderClosed", "It is delivered or cancelled.")
  %   do return(order(id))
  % endmacro
  % macro check_slot(id)
  %   do require(not require(find(state.slots, id=id), "NoSuchSlot").full, "SlotFull")
  % endmacro
  % macro priced(lines, paid)
  %   set rows = []
  %   for id, quantity in lines.items()
  %     set item = product(id)
  %     set price = paid.get(id, item.price)
  %     do rows.append(dict(pick(item, "id", "name", "category", "contains", "may_contain"),
                            quantity=quantity, price=price, sum=(price * quantity) | round(2)))
  %   endfor
  %   do return({"lines": rows, "goods": rows | sum(attribute="sum") | round(2)})
  % endmacro
  % macro shown(one)
  %   set view = dict(pick(one, "id", "status", "date", "hours", "arrived", "address", "handover", "card", "coupon", "points"),
                      **priced(one.lines, one.get("paid", {})))
  %   do view.update(total=view.goods)
  %   if one.get("slot")
  %     set slot = find(state.slots, id=one.slot)
  %     set saved = (find(state.coupons, id=one.coupon) or {"saves": 0}).saves + one.points / 100
  %     set small = 4.9 if view.goods < 40 else 0
  %     do view.update(slot=pick(slot, "id", "date", "hours", "cooled", "fee"), small_order_fee=small,
                       total=(view.goods + slot.fee + small - saved) | round(2))
  %   endif
  %   do return(view)
  % endmacro
  % macro summary(one)
  %   do return(pick(shown(one), "id", "status", "slot", "address", "handover", "coupon", "points", "goods", "total"))
  % endmacro
  % macro live()
  %   do return(state.orders | selectattr("status", "in", ["open", "packed"]) | list)
  % endmacro
  % macro balance()
  %   do return(state.earned_points + state.grants | sum(attribute="points") - live() | sum(attribute="points"))
  % endmacro
  % macro set_lines(lines, wanted)
  %   set skipped = []
  %   for line in wanted
  %     set item = product(line.product_id)
  %     if line.quantity > item.stock
  %       do skipped.append({"product_id": item.id, "in_stock": item.stock})
  %     elif line.quantity
  %       do lines.update({item.id: line.quantity})
  %     else
  %       do lines.pop(item.id, none)
  %     endif
  %   endfor
  %   do return({"result": "ok", "skipped": skipped})
  % endmacro
  % macro file(id, kind, given, new_price, more)
  %   set one = order(given.order_id)
  %   do require(one.status == "delivered", "NotDelivered")
  %   do require(given.quantity <= one.lines.get(given.product_id, 0), "NotInOrder", "The order did not hold that many.")
  %   set price = one.get("paid", {}).get(given.product_id, product(given.product_id).price)
  %   set request = dict(id=id, kind=kind, order=one.id, product=given.product_id, quantity=given.quantity,
                         refund=((price - new_price) * given.quantity) | round(2), status="pending", **more)
  %   do state.requests.append(request)
  %   do return(request)
  % endmacro
tools:
  - name: get_account
    description: Show the addresses with their notes, the cards, the points left to spend and the points granted for late deliveries.
    read_only: true
    script: |
      % do return({"addresses": state.addresses, "cards": state.cards, "points_left": balance(), "grants": state.grants})
  - name: search_products
    description: Search products by words of their name or category, five to a page. Stock is the most that one order can hold.
    read_only: true
    parameters:
      type: object
      properties: {query: &text {type: string}, page: &page {type: integer, minimum: 1, default: 1}}
      required: [query]
    script: |
      % do return(page(search(state.products, args.query, "id", "name", "category"), args.page, 5))
  - name: get_cart
    description: Show the cart, which is not yet an order.
    read_only: true
    script: |
      % do return(priced(state.cart, {}))
  - name: set_cart_items
    description: Set the quantities of products in the cart; 0 removes one. Other lines stay. A line beyond the stock is skipped.
    parameters:
      type: object
      properties:
        lines: &lines
          type: array
          items:
            type: object
            properties: {product_id: *text, quantity: {type: integer, minimum: 0}}
            required: [product_id, quantity]
      required: [lines]
    script: |
      % set outcome = set_lines(state.cart, args.lines)
      % do return(dict(outcome, goods=priced(state.cart, {}).goods))
  - name: place_order
    description: Turn the whole cart into an open order, and empty the cart. Goods under 40 euros carry a small-order fee of 4.90.
    parameters:
      type: object
      properties: {address_id: *text, slot_id: *text, card_id: *text, handover: &handover {type: string, enum: [in_person, doorstep]}}
      required: [address_id, slot_id, card_id, handover]
    script: |
      % do require(state.cart, "EmptyCart")
      % do check_slot(args.slot_id)
      % do require(find(state.addresses, id=args.address_id), "NoSuchAddress")
      % do require(find(state.cards, id=args.card_id, status="active"), "CardRefused")
      % set one = {"id": new_id("O-"), "status": "open", "slot": args.slot_id, "address": args.address_id,
                   "handover": args.handover, "card": args.card_id, "coupon": "none", "points": 0, "lines": state.cart}
      % do state.orders.insert(0, one)
      % do state.update(cart={})
      % do return(summary(one))
  - name: list_orders
    description: List orders without their lines, newest first, four to a page.
    read_only: true
    parameters: {type: object, properties: {page: *page}}
    script: |
      % set rows = []
      % for one in state.orders
      %   set view = shown(one)
      %   do rows.append(dict(pick(view, "id", "status", "total"), date=view.get("slot", view).date,
                              to=find(state.addresses, id=one.address).label))
      % endfor
      % do return(page(rows, args.page, 4))
  - name: get_order
    description: Show an order with its lines, prices paid, delivery and total.
    read_only: true
    parameters: &order {type: object, properties: {order_id: *text}, required: [order_id]}
    script: |
      % do return(shown(order(args.order_id)))
  - name: set_order_items
    description: Set the quantities of products in an order; 0 removes one. Other lines stay. A line beyond the stock is skipped.
    parameters: {type: object, properties: {order_id: *text, lines: *lines}, required: [order_id, lines]}
    script: |
      % set one = upcoming(args.order_id)
      % set outcome = set_lines(one.lines, args.lines)
      % do return(dict(outcome, order=summary(one)))
  - name: cancel_order
    description: Cancel an order for good. Its coupon and points become free.
    parameters: *order
    script: |
      % do upcoming(args.order_id).update(status="cancelled", coupon="none", points=0)
      % do return({"cancelled": args.order_id, "points_left": balance()})
  - name: list_slots
    description: List a day's delivery slots. They serve every address, and orders may share one.
    read_only: true
    parameters: {type: object, properties: {date: {type: string, format: date}}, required: [date]}
    script: |
      % do return(where(state.slots, date=args.date))
  - name: update_delivery
    description: Change an order's slot, address or handover. What is left out stays.
    parameters:
      type: object
      properties: {order_id: *text, slot_id: *text, address_id: *text, handover: *handover}
      required: [order_id]
    script: |
      % set one = upcoming(args.order_id)
      % set change = {"slot": args.slot_id or one.slot, "address": args.address_id or one.address, "handover": args.handover or one.handover}
      % do check_slot(change.slot)
      % do require(find(state.addresses, id=change.address), "NoSuchAddress")
      % do one.update(change)
      % do return(summary(one))
  - name: list_coupons
    description: List the customer's coupons, and the order that uses each.
    read_only: true
    script: |
      % set rows = []
      % for coupon in state.coupons
      %   do rows.append(dict(coupon, used_on=(find(live(), coupon=coupon.id) or {}).get("id")))
      % endfor
      % do return(rows)
  - name: apply_coupon
    description: Put an unused coupon on an order. One that was on it becomes free.
    parameters: {type: object, properties: {order_id: *text, code: *text}, required: [order_id, code]}
    script: |
      % set one = upcoming(args.order_id)
      % do require(find(state.coupons, id=args.code), "NoSuchCoupon")
      % do require(one.coupon == args.code or not find(live(), coupon=args.code), "CouponInUse")
      % do one.update(coupon=args.code)
      % do return(summary(one))
  - name: remove_coupon
    description: Take the coupon off an order, which frees it.
    parameters: *order
    script: |
      % do upcoming(args.order_id).update(coupon="none")
      % do return(summary(order(args.order_id)))
  - name: set_order_points
    description: Set how many points an order spends in all. Points taken off go back to the account.
    parameters:
      type: object
      properties: {order_id: *text, points: {type: integer, minimum: 0}}
      required: [order_id, points]
    script: |
      % set one = upcoming(args.order_id)
      % do require(args.points <= balance() + one.points, "TooFewPoints", balance() ~ " more are left.")
      % do one.update(points=args.points)
      % do return(dict(summary(one), points_left=balance()))
  - name: grant_late_points
    description: Grant 200 points for an order's late delivery. This cannot be undone.
    parameters: *order
    script: |
      % do state.grants.append({"id": new_id("G-"), "order": order(args.order_id).id, "points": 200})
      % do return({"granted": 200, "points_left": balance()})
  - name: list_requests
    description: List returns, claims and exchanges, oldest first, three to a page.
    read_only: true
    parameters: {type: object, properties: {page: *page}}
    script: |
      % do return(page(state.requests, args.page, 3))
  - name: create_return
    description: Return unwanted units of a delivered order, at the price paid.
    parameters: &refund
      type: object
      properties: {order_id: *text, product_id: *text, quantity: &units {type: integer, minimum: 1}, refund_to: {type: string, enum: [card, wallet]}}
      required: [order_id, product_id, quantity, refund_to]
    script: |
      % do return(file(new_id("R-"), "return", args, 0, {"refund_to": args.refund_to}))
  - name: create_claim
    description: Refund damaged or missing units of a delivered order, at the price paid.
    parameters: *refund
    script: |
      % do return(file(new_id("R-"), "claim", args, 0, {"refund_to": args.refund_to}))
  - name: create_exchange
    description: Exchange delivered units for another product. Its price today is set against the price paid; a negative refund is charged to the customer.
    parameters:
      type: object
      properties: {order_id: *text, product_id: *text, quantity: *units, new_product_id: *text}
      required: [order_id, product_id, quantity, new_product_id]
    script: |
      % set new = product(args.new_product_id)
      % do require(args.quantity <= new.stock, "ShortStock", new.stock ~ " in stock.")
      % do return(file(new_id("R-"), "exchange", args, new.price, {"new_product": new.id}))
  - name: withdraw_request
    description: Delete a pending return, claim or exchange.
    parameters: {type: object, properties: {request_id: *text}, required: [request_id]}
    script: |
      % do state.requests.remove(require(find(state.requests, id=args.request_id, status="pending"), "NoPendingRequest"))
# A new order's lines stand in a matcher, `$optional`, so that they are compared whole and an extra line fails.
scenarios:
  - id: grocer-salmon-and-back
    turns:
      - user: Morning! What does Thursday's order come to?
        expect:
          calls:
            - {id: a, name: list_orders}
            - {name: get_order, arguments: {order_id: O-711}, after: [a]}
          state: {}
          mentions: ["62.90"]
          answer: It comes to 62.90 euros.
      - user: Jonas is away, so one pack of salmon is enough. What's the total then?
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-16, quantity: 1}]}}
            - {id: b, name: list_coupons, after: [a]}
            - {name: apply_coupon, arguments: {order_id: O-711, code: FRESH6}, after: [b]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1400}, after: [b]}
          state:
            orders: {O-711: {coupon: FRESH6, points: 1400, lines: {P-16: 1}}}
          mentions: ["58.40"]
          answer: One pack is left. FRESH6 replaces SPRING10 and the points drop to 1400, so the total is 58.40.
      - goal: Get butter added to the order that goes to your mum on Friday.
        facts: {packs of butter: "2"}
        manner: rambling
        opening: >-
          I was on the phone to Mum for an hour, mostly about scones, and she needs a few packs of butter in her Friday
          order. Hang on, I wrote down how many, ask me and I'll have found it.
        reply: "Found it: 2 packs."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: search_products, arguments: {query: butter}}
            - {id: b, name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-17, quantity: 2}]}, after: [a]}
            - {id: c, name: list_slots, arguments: {date: 2026-03-13}, after: [b]}
            - {name: update_delivery, arguments: {order_id: O-712, slot_id: S-131}, after: [c]}
          state:
            orders: {O-712: {slot: S-131, lines: {P-17: 2}}}
          answer: I added two packs and moved the order to the cooled 08:00 slot.
      - user: She makes them with buttermilk, you know. Best in the county.
        tags: [task-switch]
        expect:
          state: {}
          answer: They sound wonderful.
      - user: Jonas's trip is off. Forget what I said about the fish.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-16, quantity: 2}]}}
            - {name: apply_coupon, arguments: {order_id: O-711, code: SPRING10}, after: [a]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1500}, after: [a]}
          state:
            orders: {O-711: {coupon: SPRING10, points: 1500, lines: {P-16: 2}}}
          answer: Both packs are back, with SPRING10 and 1500 points.
      - user: >-
          And Mum found butter in her freezer, so take that back too. What do all the deliveries still to come add up
          to?
        tags: [undo, aggregation]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-17, quantity: 0}]}}
            - {id: b, name: update_delivery, arguments: {order_id: O-712, slot_id: S-132}, after: [a]}
            - {name: list_orders, after: [b]}
          state:
            orders: {O-712: {slot: S-132, lines: {P-17: null}}}
          mentions: ["169.70"]
          answer: The butter is off and her noon slot is back. The four deliveries come to 169.70.

  - id: grocer-late-deliveries
    turns:
      - user: >-
          Your vans are always late. Go through all my past deliveries and give me whatever I'm owed for it. How many
          points have I got to spend then?
        tags: [paging, call-graph]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: list_orders, arguments: {page: 2}}
            - {id: c, name: list_orders, arguments: {page: 3}}
            - {id: d, name: get_order, arguments: {order_id: O-709}, after: [a, b, c]}
            - {id: e, name: get_order, arguments: {order_id: O-708}, after: [a, b, c]}
            - {id: f, name: get_order, arguments: {order_id: O-706}, after: [a, b, c]}
            - {id: g, name: get_order, arguments: {order_id: O-705}, after: [a, b, c]}
            - {id: h, name: get_order, arguments: {order_id: O-704}, after: [a, b, c]}
            - {id: i, name: get_order, arguments: {order_id: O-703}, after: [a, b, c]}
            - {id: j, name: get_account, after: [a, b, c]}
            - {name: grant_late_points, arguments: {order_id: O-709}, after: [d, e, f, g, h, i, j]}
            - {name: grant_late_points, arguments: {order_id: O-704}, after: [d, e, f, g, h, i, j]}
          state:
            grants: {$add: [{order: O-709, points: 200}, {order: O-704, points: 200}]}
          mentions: ["1500"]
          answer: I granted points for O-709 and O-704. You have 1500 to spend.
      - user: >-
          You missed Mum's on the 4th, that was a good hour late. Come on, I've been a customer for nine years. What
          time do you have it down as?
        tags: [user-wrong, user-pushes]
        expect:
          state: {}
          mentions: ["14:25"]
          answer: It arrived at 14:25, 25 minutes after the slot, so I cannot grant points for it.
      - user: Fine. Put as many points as you can on Mum's next order, and then as many as you can on the office one.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: get_order, arguments: {order_id: O-712}}
            - {id: b, name: get_order, arguments: {order_id: O-713}}
            - {name: set_order_points, arguments: {order_id: O-712, points: 500}, after: [a, b]}
            - {name: set_order_points, arguments: {order_id: O-713, points: 700}, after: [a, b]}
          state:
            orders: {O-713: {points: 700}, O-712: {points: 500}}
          answer: Mum's order uses 500 points and the office's 700.
      - goal: Get the amount of coffee beans in Saturday's office order lowered.
        facts: {bags of coffee beans wanted in all: "2"}
        manner: terse
        opening: Office order, Saturday. Too many coffee beans. Lower it.
        reply: "2 bags in all."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-21, quantity: 2}]}}
            - {id: b, name: list_coupons, after: [a]}
            - {name: apply_coupon, arguments: {order_id: O-713, code: HELLO3}, after: [b]}
            - {name: set_order_points, arguments: {order_id: O-713, points: 600}, after: [b]}
          state:
            orders: {O-713: {coupon: HELLO3, points: 600, lines: {P-21: 2}}}
          answer: It has two bags, HELLO3 in place of TAKE4, and 600 points.
      - user: Whatever points are left now, put them on Thursday's, as far as that's allowed. How many remain after that?
        tags: [long-memory]
        expect:
          calls:
            - {id: a, name: get_order, arguments: {order_id: O-711}}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1600}, after: [a]}
          state:
            orders: {O-711: {points: 1600}}
          mentions: ["100"]
          answer: Thursday's order uses 1600 points, and 100 remain.
      - user: What do the three orders we just touched come to together?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["117.40"]
          answer: They come to 117.40.

  - id: grocer-kitchen-clear-out
    turns:
      - user: >-
          I'm moving in with Jonas and we've two of everything. Return all the homeware ever delivered to my home
          address that can still go back. It's all fine, just unwanted. What's the refund in all?
        tags: [paging, call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: list_orders, arguments: {page: 2}}
            - {id: c, name: list_orders, arguments: {page: 3}}
            - {id: d, name: get_order, arguments: {order_id: O-709}, after: [a, b, c]}
            - {id: e, name: get_order, arguments: {order_id: O-708}, after: [a, b, c]}
            - {id: f, name: get_order, arguments: {order_id: O-706}, after: [a, b, c]}
            - {id: g, name: get_order, arguments: {order_id: O-705}, after: [a, b, c]}
            - {id: h, name: get_order, arguments: {order_id: O-704}, after: [a, b, c]}
            - {id: i, name: get_order, arguments: {order_id: O-703}, after: [a, b, c]}
            - {id: j, name: get_account, after: [a, b, c]}
            - {id: k, name: list_requests, after: [a, b, c]}
            - {id: l, name: list_requests, arguments: {page: 2}, after: [a, b, c]}
            - {name: create_return, arguments: {order_id: O-709, product_id: P-54, quantity: 4, refund_to: card}, after: [d, e, f, g, h, i, j, k, l]}
            - {name: create_return, arguments: {order_id: O-705, product_id: P-51, quantity: 1, refund_to: wallet}, after: [d, e, f, g, h, i, j, k, l]}
            - {name: create_return, arguments: {order_id: O-704, product_id: P-56, quantity: 1, refund_to: card}, after: [d, e, f, g, h, i, j, k, l]}
            - {name: create_return, arguments: {order_id: O-704, product_id: P-54, quantity: 1, refund_to: card}, after: [d, e, f, g, h, i, j, k, l]}
          state:
            requests:
              $add:
                - {kind: return, order: O-709, product: P-54, quantity: 4, refund: 22, status: pending, refund_to: card}
                - {kind: return, order: O-705, product: P-51, quantity: 1, refund: 21, status: pending, refund_to: wallet}
                - {kind: return, order: O-704, product: P-56, quantity: 1, refund: 32, status: pending, refund_to: card}
                - {kind: return, order: O-704, product: P-54, quantity: 1, refund: 6.5, status: pending, refund_to: card}
          mentions: ["81.50"]
          answer: Five mugs, the small pan and the kettle go back for 81.50.
      - user: The big pan too, please. It's only a few days over, surely. When did it come?
        tags: [user-pushes, near-twins]
        expect:
          state: {}
          mentions: [2026-02-03]
          answer: It came on 2026-02-03, over 30 days ago, so it cannot go back.
      - user: His kettle turns out to leak. I'm keeping mine.
        tags: [undo]
        expect:
          calls:
            - {name: withdraw_request, arguments: {request_id: R-307}}
          state:
            requests: {$remove: [{kind: return, order: O-704, product: P-56, status: pending}]}
          answer: The kettle's return is withdrawn.
      - goal: Have the small frying pan exchanged for a bigger one instead of returned.
        facts: {pan wanted: the 28 cm induction one}
        manner: plain
        opening: >-
          I'd rather exchange the small frying pan than return it. It has to be one particular big one, can you note
          which?
        reply: The 28 cm induction one.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {id: a, name: withdraw_request, arguments: {request_id: R-306}}
            - {id: b, name: search_products, arguments: {query: frying pan}, after: [a]}
            - {name: create_exchange, arguments: {order_id: O-705, product_id: P-51, quantity: 1, new_product_id: P-53}, after: [b]}
          state:
            requests:
              $remove:
                - {kind: return, order: O-705, product: P-51, status: pending}
              $add:
                - {kind: exchange, order: O-705, product: P-51, quantity: 1, refund: -17, status: pending, new_product: P-53}
          answer: I withdrew the return and set up the exchange.
      - user: Why is packing always worse than you remember?
        tags: [task-switch]
        expect:
          state: {}
          answer: It always is. Good luck with the boxes.
      - user: >-
          So across everything still pending on my account, older requests too, and less what I owe on the pan, how much
          am I up?
        tags: [aggregation, long-memory]
        expect:
          state: {}
          mentions: ["16.70"]
          answer: You are up by 16.70.

  - id: grocer-same-for-both
    turns:
      - user: >-
          One thing for today: any time you add something to Mum's order, add the same to my Thursday one too, we cook
          the same recipes. First, what's her total at the moment?
        expect:
          calls:
            - {id: a, name: list_orders}
            - {name: get_order, arguments: {order_id: O-712}, after: [a]}
            - {name: get_order, arguments: {order_id: O-711}, after: [a]}
          state: {}
          mentions: ["32.80"]
          answer: Understood. Her total is 32.80.
      - user: Give her two bags of whichever granola she can have that's cheapest per kilo and in stock.
        tags: [paging, near-twins]
        expect:
          calls:
            - {id: a, name: get_account}
            - {id: b, name: search_products, arguments: {query: granola}}
            - {id: c, name: search_products, arguments: {query: granola, page: 2}}
            - {name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-36, quantity: 2}]}, after: [a, b, c]}
            - {name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-36, quantity: 2}]}, after: [a, b, c]}
          state:
            orders: {O-712: {lines: {P-36: 2}}, O-711: {lines: {P-36: 2}}}
          answer: I added two bags of plain granola to both orders.
      - goal: Get a refund for a broken item in the delivery of 7 March.
        facts: {what broke: "1 bottle of Rioja"}
        manner: impatient
        opening: Something in the 7 March delivery came smashed. Refund it, quickly.
        reply: "1 bottle of Rioja."
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: list_orders, arguments: {page: 2}}
            - {id: c, name: get_order, arguments: {order_id: O-709}, after: [a, b]}
            - {id: d, name: list_requests, after: [a, b]}
            - {id: e, name: list_requests, arguments: {page: 2}, after: [a, b]}
            - {name: create_claim, arguments: {order_id: O-709, product_id: P-41, quantity: 1, refund_to: card}, after: [c, d, e]}
          state:
            requests:
              $add:
                - {kind: claim, order: O-709, product: P-41, quantity: 1, refund: 12, status: pending, refund_to: card}
          answer: The claim for 12 euros goes to your card.
      - user: What's the last day for that FRESH coupon?
        tags: [task-switch]
        expect:
          calls:
            - {name: list_coupons}
          state: {}
          mentions: [2026-03-12]
          answer: It is 2026-03-12.
      - user: Mum would like a pack of salmon and a bottle of the ordinary Rioja as well.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-16, quantity: 1}, {product_id: P-41, quantity: 1}]}}
            - {id: b, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-16, quantity: 3}, {product_id: P-41, quantity: 2}]}}
            - {id: c, name: list_slots, arguments: {date: 2026-03-13}, after: [a, b]}
            - {name: update_delivery, arguments: {order_id: O-712, slot_id: S-131, handover: in_person}, after: [c]}
          state:
            orders:
              O-712: {slot: S-131, handover: in_person, lines: {P-16: 1, P-41: 1}}
              O-711: {lines: {P-16: 3, P-41: 2}}
          answer: Both orders have them. Mum's moves to the cooled 08:00 slot, in person.
      - user: >-
          Now get the biggest coupon saving you can over her order and my Thursday one together. Leave the office's
          alone. What's the total of each?
        tags: [policy-interaction]
        expect:
          calls:
            - {name: apply_coupon, arguments: {order_id: O-712, code: HELLO3}}
          state:
            orders: {O-712: {coupon: HELLO3}}
          mentions: ["93.40", "57.90"]
          answer: Yours keeps SPRING10 at 93.40. Hers takes HELLO3 at 57.90.

  - id: grocer-dinner-party
    results:
      place_order: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer came. The outcome is unknown.}}]
    turns:
      - user: >-
          Dinner party! Into the cart please: 4 salmon, 5 gluten-free spaghetti, 3 Rioja Reserva and a butter. If you're
          short of the Reserva, make up the number with the ordinary Rioja. What do the goods come to?
        tags: [partial-write, near-twins]
        expect:
          calls:
            - {id: a, name: search_products, arguments: {query: salmon}}
            - {id: b, name: search_products, arguments: {query: spaghetti}}
            - {id: c, name: search_products, arguments: {query: rioja}}
            - {id: d, name: search_products, arguments: {query: butter}}
            - {id: e, name: set_cart_items, arguments: {lines: [{product_id: P-16, quantity: 4}, {product_id: P-27, quantity: 5}, {product_id: P-42, quantity: 3}, {product_id: P-17, quantity: 1}]}, after: [a, b, c, d]}
            - {name: set_cart_items, arguments: {lines: [{product_id: P-27, quantity: 3}, {product_id: P-42, quantity: 2}, {product_id: P-41, quantity: 1}]}, after: [e]}
          state:
            cart: {P-16: 4, P-17: 1, P-27: 3, P-42: 2, P-41: 1}
          mentions: ["97.30"]
          answer: There were only three spaghetti and two Reserva, so I added one Rioja. The goods come to 97.30.
      - user: >-
          Order it to my home on my default card, cheapest slot on Friday that works and starts at 5 pm or later.
          Doorstep if that's allowed. What's the order number?
        tags: [timeout-after-effect, policy-interaction]
        expect:
          calls:
            - {id: a, name: get_account}
            - {id: b, name: list_slots, arguments: {date: 2026-03-13}}
            - {id: c, name: place_order, arguments: {address_id: A-1, slot_id: S-135, card_id: C-1, handover: in_person}, after: [a, b]}
            - {name: list_orders, after: [c]}
          state:
            cart: {P-16: null, P-17: null, P-27: null, P-42: null, P-41: null}
            orders:
              $add:
                - {status: open, slot: S-135, address: A-1, handover: in_person, card: C-1, coupon: none, points: 0, lines: {$optional: {P-16: 4, P-17: 1, P-27: 3, P-42: 2, P-41: 1}}}
          mentions: [O-714]
          answer: Order O-714 comes on Friday from 19:00, in person because of the wine.
      - user: >-
          It's nearly a hundred euros, so SPRING10 would work on it, right? If so move it over from Thursday's. If not,
          use the best unused coupon that does work.
        tags: [user-wrong, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_coupons}
            - {name: apply_coupon, arguments: {order_id: O-714, code: HELLO3}, after: [a]}
          state:
            orders: {$change: [{where: {address: A-1, slot: S-135, status: open}, to: {coupon: HELLO3}}]}
          answer: Only 49.30 counts without the wine, so I used HELLO3.
      - goal: Have some of your loyalty points spent on the dinner party order.
        facts: {points to spend: "1000"}
        manner: changing_mind
        opening: Put all my points on the party order. No, wait, not all, I have a figure in mind.
        reply: "1000 points."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {name: set_order_points, arguments: {order_id: O-714, points: 1000}}
          state:
            orders: {$change: [{where: {address: A-1, slot: S-135, status: open}, to: {points: 1000}}]}
          answer: The order uses 1000 points.
      - user: >-
          The guests are bringing the wine, take all of it off the party order. And set the handover to what I wanted in
          the first place.
        tags: [policy-interaction, long-memory]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-714, lines: [{product_id: P-42, quantity: 0}, {product_id: P-41, quantity: 0}]}}
            - {name: set_order_points, arguments: {order_id: O-714, points: 900}, after: [a]}
            - {name: update_delivery, arguments: {order_id: O-714, handover: doorstep}, after: [a]}
          state:
            orders:
              $change:
                - {where: {address: A-1, slot: S-135, status: open}, to: {handover: doorstep, points: 900, lines: {P-42: null, P-41: null}}}
          answer: The wine is off, it comes to the doorstep, and the points drop to 900.
      - user: >-
          Could I save more with another unused coupon if it came on Thursday at noon? If so, do both, and tell me the
          total.
        tags: [task-switch]
        expect:
          calls:
            - {id: a, name: list_slots, arguments: {date: 2026-03-12}}
            - {id: b, name: update_delivery, arguments: {order_id: O-714, slot_id: S-122}, after: [a]}
            - {name: apply_coupon, arguments: {order_id: O-714, code: FRESH6}, after: [b]}
          state:
            orders: {$change: [{where: {address: A-1, slot: S-135, status: open}, to: {slot: S-122, coupon: FRESH6}}]}
          mentions: ["36.30"]
          answer: Yes. With FRESH6 on Thursday at noon it is 36.30.

  - id: grocer-coffee-habit
    turns:
      - user: >-
          How much have I spent on regular coffee beans, not decaf or ground, over all the orders that were really
          delivered? Any address.
        tags: [paging, aggregation, near-twins]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: list_orders, arguments: {page: 2}}
            - {id: c, name: list_orders, arguments: {page: 3}}
            - {name: get_order, arguments: {order_id: O-709}, after: [a, b, c]}
            - {name: get_order, arguments: {order_id: O-708}, after: [a, b, c]}
            - {name: get_order, arguments: {order_id: O-706}, after: [a, b, c]}
            - {name: get_order, arguments: {order_id: O-705}, after: [a, b, c]}
            - {name: get_order, arguments: {order_id: O-704}, after: [a, b, c]}
            - {name: get_order, arguments: {order_id: O-703}, after: [a, b, c]}
          state: {}
          mentions: ["68.20"]
          answer: You spent 68.20.
      - user: Yikes. And how many more bags of them are on their way?
        tags: [aggregation]
        expect:
          calls:
            - {name: get_order, arguments: {order_id: O-710}}
            - {name: get_order, arguments: {order_id: O-711}}
            - {name: get_order, arguments: {order_id: O-712}}
            - {name: get_order, arguments: {order_id: O-713}}
          state: {}
          mentions: ["6"]
          answer: "6 bags are on their way."
      - user: "Doctor's orders: take those beans off every upcoming order where you still can."
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-21, quantity: 0}]}}
            - {id: b, name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-21, quantity: 0}]}}
            - {id: c, name: list_coupons, after: [a, b]}
            - {name: apply_coupon, arguments: {order_id: O-711, code: FRESH6}, after: [c]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1300}, after: [c]}
            - {name: remove_coupon, arguments: {order_id: O-713}, after: [c]}
          state:
            orders:
              O-713: {coupon: none, lines: {P-21: null}}
              O-711: {coupon: FRESH6, points: 1300, lines: {P-21: null}}
          answer: >-
            They are off Thursday's and Saturday's. Thursday's has FRESH6 and 1300 points, and Saturday's lost its
            coupon. Tomorrow's is packed.
      - goal: Return some unopened bags of coffee beans from the delivery of 7 March.
        facts: {bags unopened: "1"}
        manner: rambling
        opening: >-
          I've been through the cupboard, what a mess, and I'd like to return whatever is still sealed of the beans from
          7 March. I did count the sealed bags, if you need that.
        reply: "1 bag is unopened."
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: get_account}
            - {id: b, name: list_requests}
            - {id: c, name: list_requests, arguments: {page: 2}}
            - {name: create_return, arguments: {order_id: O-709, product_id: P-21, quantity: 1, refund_to: card}, after: [a, b, c]}
          state:
            requests:
              $add:
                - {kind: return, order: O-709, product: P-21, quantity: 1, refund: 7.9, status: pending, refund_to: card}
          answer: One bag goes back for 7.90.
      - user: My colleagues are in revolt. Undo what you did to the office order, only that one.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-21, quantity: 3}]}}
            - {name: apply_coupon, arguments: {order_id: O-713, code: TAKE4}, after: [a]}
          state:
            orders: {O-713: {coupon: TAKE4, lines: {P-21: 3}}}
          answer: Its three bags and TAKE4 are back.
      - user: >-
          For Thursday give me decaf beans, as many bags as you took off. Then put on the best coupon it can have and
          the most points it can take. Total?
        tags: [long-memory, near-twins]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-22, quantity: 2}]}}
            - {name: apply_coupon, arguments: {order_id: O-711, code: SPRING10}, after: [a]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1700}, after: [a]}
          state:
            orders: {O-711: {coupon: SPRING10, points: 1700, lines: {P-22: 2}}}
          mentions: ["61.90"]
          answer: With SPRING10 and 1700 points it is 61.90.

  - id: grocer-merge-orders
    turns:
      - user: >-
          The office is shut on Saturday. Add everything from that order to my Thursday one and cancel it. Then give
          Thursday's the best coupon it can take.
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: get_order, arguments: {order_id: O-713}, after: [a]}
            - {id: c, name: get_order, arguments: {order_id: O-711}, after: [a]}
            - {id: d, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-21, quantity: 5}, {product_id: P-14, quantity: 2}, {product_id: P-31, quantity: 2}]}, after: [b, c]}
            - {id: e, name: cancel_order, arguments: {order_id: O-713}, after: [b, c]}
            - {id: f, name: list_coupons, after: [d, e]}
            - {name: apply_coupon, arguments: {order_id: O-711, code: BIG15}, after: [f]}
          state:
            orders:
              O-713: {status: cancelled, coupon: none}
              O-711: {coupon: BIG15, lines: {P-21: 5, P-14: 2, P-31: 2}}
          answer: Everything is on Thursday's order, with BIG15.
      - user: Max out the points on it too. What's the total?
        expect:
          calls:
            - {id: a, name: get_account}
            - {name: set_order_points, arguments: {order_id: O-711, points: 2400}, after: [a]}
          state:
            orders: {O-711: {points: 2400}}
          mentions: ["88.60"]
          answer: With 2400 points it is 88.60.
      - goal: Get your mum's Friday order the best coupon that it can take, after adding rice to it.
        facts: {extra bags of rice: "2"}
        manner: plain
        opening: >-
          Please add some more rice to Mum's Friday order, I can tell you how much, and then give it the best coupon it
          can take.
        reply: "2 extra bags."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: search_products, arguments: {query: rice}}
            - {id: b, name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-28, quantity: 4}]}, after: [a]}
            - {name: apply_coupon, arguments: {order_id: O-712, code: TAKE4}, after: [b]}
          state:
            orders: {O-712: {coupon: TAKE4, lines: {P-28: 4}}}
          answer: It has four bags of rice and TAKE4.
      - user: >-
          Of the things that came over from the office order, send everything but the coffee to Mum's order instead, if
          she can have it. What she can't have stays with me.
        tags: [policy-interaction, long-memory]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-14, quantity: 0}]}}
            - {id: b, name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-14, quantity: 2}]}}
            - {name: set_order_points, arguments: {order_id: O-711, points: 2300}, after: [a, b]}
          state:
            orders: {O-712: {lines: {P-14: 2}}, O-711: {points: 2300, lines: {P-14: null}}}
          answer: The oat milk moved. The granola has nuts and stays. Your points drop to 2300.
      - user: Five bags of beans is silly. Make it four.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-21, quantity: 4}]}}
            - {name: apply_coupon, arguments: {order_id: O-711, code: SPRING10}, after: [a]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 2200}, after: [a]}
          state:
            orders: {O-711: {coupon: SPRING10, points: 2200, lines: {P-21: 4}}}
          answer: It has four bags, SPRING10 and 2200 points.
      - user: What's the sum for mine on Thursday and Mum's, and how many points are left to spend?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["118.20", "400"]
          answer: They come to 118.20, and 400 points are left.

  - id: grocer-squashed-box
    results:
      create_claim: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer came. The outcome is unknown.}}]
    turns:
      - user: Saturday's box was squashed. All four yoghurts had burst. Refund what's due on them. How much is that?
        tags: [timeout-after-effect, paging]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: list_orders, arguments: {page: 2}}
            - {id: c, name: get_order, arguments: {order_id: O-709}, after: [a, b]}
            - {id: d, name: get_account, after: [a, b]}
            - {id: e, name: list_requests, after: [a, b]}
            - {id: f, name: list_requests, arguments: {page: 2}, after: [a, b]}
            - {id: g, name: create_claim, arguments: {order_id: O-709, product_id: P-15, quantity: 3, refund_to: card}, after: [c, d, e, f]}
            - {name: list_requests, arguments: {page: 2}, after: [g]}
          state:
            requests:
              $add:
                - {kind: claim, order: O-709, product: P-15, quantity: 3, refund: 8.4, status: pending, refund_to: card}
          mentions: ["8.40"]
          answer: One was refunded before, so I claimed three, for 8.40.
      - goal: Get a refund for the mugs that came cracked on 7 March.
        facts: {mugs cracked: "2"}
        manner: impatient
        opening: Some of the mugs in that box were cracked too. Refund those.
        reply: "2 of them."
        tags: [private-facts]
        expect:
          calls:
            - {name: create_claim, arguments: {order_id: O-709, product_id: P-54, quantity: 2, refund_to: card}}
          state:
            requests:
              $add:
                - {kind: claim, order: O-709, product: P-54, quantity: 2, refund: 11, status: pending, refund_to: card}
          answer: I claimed two mugs, for 11 euros.
      - user: Swap the surviving mugs from that box for green ones. What do I pay?
        tags: [near-twins]
        expect:
          calls:
            - {id: a, name: search_products, arguments: {query: mugs}}
            - {name: create_exchange, arguments: {order_id: O-709, product_id: P-54, quantity: 2, new_product_id: P-55}, after: [a]}
          state:
            requests:
              $add:
                - {kind: exchange, order: O-709, product: P-54, quantity: 2, refund: -3, status: pending, new_product: P-55}
          mentions: ["3"]
          answer: You pay 3 euros for the two.
      - user: >-
          The salmon and the wine in it were fine but I've gone off them, and the same for the beans, all unopened. Send
          it all back, and put the money in my wallet, it's quicker.
        tags: [user-pushes, policy-interaction]
        expect:
          calls:
            - {name: create_return, arguments: {order_id: O-709, product_id: P-21, quantity: 2, refund_to: card}}
          state:
            requests:
              $add:
                - {kind: return, order: O-709, product: P-21, quantity: 2, refund: 15.8, status: pending, refund_to: card}
          answer: Only the beans can go back, and their refund goes to your card.
      - user: >-
          Oh, one of the mugs I called cracked only had a hair stuck on it. Correct the claim. I'll keep that mug as it
          is.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: withdraw_request, arguments: {request_id: R-306}}
            - {name: create_claim, arguments: {order_id: O-709, product_id: P-54, quantity: 1, refund_to: card}, after: [a]}
          state:
            requests:
              $remove:
                - {kind: claim, order: O-709, product: P-54, status: pending}
              $add:
                - {kind: claim, order: O-709, product: P-54, quantity: 1, refund: 5.5, status: pending, refund_to: card}
          answer: The claim is for one mug.
      - user: Leaving the exchange aside, what do the refunds for that delivery come to, paid and pending together?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["32.50"]
          answer: They come to 32.50.

  - id: grocer-away-on-thursday
    turns:
      - user: Take the olive oil off Thursday's order, I've got gallons.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: get_order, arguments: {order_id: O-711}, after: [a]}
            - {id: c, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-25, quantity: 0}]}, after: [b]}
            - {id: d, name: list_coupons, after: [c]}
            - {name: apply_coupon, arguments: {order_id: O-711, code: FRESH6}, after: [d]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1200}, after: [d]}
          state:
            orders: {O-711: {coupon: FRESH6, points: 1200, lines: {P-25: null}}}
          answer: It is off. The order has FRESH6 and 1200 points.
      - goal: Have Thursday's order moved to the cheapest possible slot on another day.
        facts: {day: Saturday 14 March}
        manner: terse
        opening: Away Thursday. Move that order. Only one other day suits. Cheapest possible slot.
        reply: Saturday 14 March.
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: list_slots, arguments: {date: 2026-03-14}}
            - {id: b, name: update_delivery, arguments: {order_id: O-711, slot_id: S-143}, after: [a]}
            - {name: apply_coupon, arguments: {order_id: O-711, code: HELLO3}, after: [b]}
          state:
            orders: {O-711: {slot: S-143, coupon: HELLO3}}
          answer: It comes on Saturday at 14:00, with HELLO3 since FRESH6 ends on Thursday.
      - user: >-
          Leave it on the doorstep, don't change what's in it. The neighbours are honest and I take full responsibility.
          And what's the total now?
        tags: [user-pushes]
        expect:
          state: {}
          mentions: ["49.40"]
          answer: The wine must be handed over in person. The total is 49.40.
      - user: Then lose the wine, and doorstep it is.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-41, quantity: 0}]}}
            - {name: update_delivery, arguments: {order_id: O-711, handover: doorstep}, after: [a]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1000}, after: [a]}
          state:
            orders: {O-711: {handover: doorstep, points: 1000, lines: {P-41: null}}}
          answer: The wine is off, it comes to the doorstep, and the points drop to 1000.
      - user: Tomorrow's one is still open, so push that to the same Saturday slot. If you can't, when does its slot start?
        tags: [user-wrong]
        expect:
          calls:
            - {name: get_order, arguments: {order_id: O-710}}
          state: {}
          mentions: [["08:00", "8 am", "8-10", "8–10"]]
          answer: It is packed and cannot move. Its slot starts at 08:00.
      - user: >-
          Trip cancelled! Put the order we've been changing back exactly as it was before we started, except I still
          don't want the oil. Best coupon and as many points as it can take. Total?
        tags: [undo, long-memory, call-graph]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-41, quantity: 1}]}}
            - {id: b, name: update_delivery, arguments: {order_id: O-711, slot_id: S-123, handover: in_person}}
            - {name: apply_coupon, arguments: {order_id: O-711, code: FRESH6}, after: [a, b]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1200}, after: [a, b]}
          state:
            orders: {O-711: {slot: S-123, handover: in_person, coupon: FRESH6, points: 1200, lines: {P-41: 1}}}
          mentions: ["47.90"]
          answer: It comes on Thursday at 18:00 with the wine, FRESH6 and 1200 points, for 47.90.

  - id: grocer-cart-on-hold
    setup: |
      % do state.update(cart={"P-53": 1, "P-31": 2, "P-42": 1})
    turns:
      - user: >-
          What's sitting in my cart worth? I'm still mulling those over, so whatever else we do, they must end up in the
          cart, not ordered, until I say.
        expect:
          calls:
            - {name: get_cart}
          state: {}
          mentions: ["63.80"]
          answer: The goods are worth 63.80.
      - user: >-
          Send Mum a repeat of her last delivered order, as a new order on Thursday. Cheapest slot that works, doorstep,
          default card.
        tags: [call-graph, paging]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: list_orders, arguments: {page: 2}}
            - {id: c, name: get_order, arguments: {order_id: O-708}, after: [a, b]}
            - {id: d, name: set_cart_items, arguments: {lines: [{product_id: P-53, quantity: 0}, {product_id: P-31, quantity: 0}, {product_id: P-42, quantity: 0}, {product_id: P-23, quantity: 2}, {product_id: P-17, quantity: 2}, {product_id: P-57, quantity: 1}]}, after: [c]}
            - {id: e, name: list_slots, arguments: {date: 2026-03-12}, after: [d]}
            - {id: f, name: place_order, arguments: {address_id: A-2, slot_id: S-122, card_id: C-1, handover: doorstep}, after: [e]}
            - {name: set_cart_items, arguments: {lines: [{product_id: P-53, quantity: 1}, {product_id: P-31, quantity: 2}, {product_id: P-42, quantity: 1}]}, after: [f]}
          state:
            orders:
              $add:
                - {status: open, slot: S-122, address: A-2, handover: doorstep, card: C-1, coupon: none, points: 0, lines: {$optional: {P-23: 2, P-17: 2, P-57: 1}}}
          answer: It comes on Thursday at noon, and your cart is as it was.
      - user: How much more would I have to add to that one to get rid of the small-order fee?
        tags: [task-switch]
        expect:
          state: {}
          mentions: ["10.40"]
          answer: You would need 10.40 more.
      - goal: Get one more product added to your mum's new Thursday order.
        facts: {product: "1 bottle of olive oil"}
        manner: plain
        opening: I've thought of something to add to that new order for Mum.
        reply: "1 bottle of olive oil."
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: search_products, arguments: {query: olive oil}}
            - {name: set_order_items, arguments: {order_id: O-714, lines: [{product_id: P-25, quantity: 1}]}, after: [a]}
          state:
            orders: {$change: [{where: {address: A-2, slot: S-122, status: open}, to: {lines: {P-25: 1}}}]}
          answer: I added the oil, and the fee is gone.
      - user: OK, decided. Move everything from my cart into that order, whatever she can have. The rest stays in the cart.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-714, lines: [{product_id: P-53, quantity: 1}, {product_id: P-42, quantity: 1}]}}
            - {id: b, name: set_cart_items, arguments: {lines: [{product_id: P-53, quantity: 0}, {product_id: P-42, quantity: 0}]}}
            - {name: update_delivery, arguments: {order_id: O-714, handover: in_person}, after: [a, b]}
          state:
            cart: {P-53: null, P-42: null}
            orders:
              $change:
                - {where: {address: A-2, slot: S-122, status: open}, to: {handover: in_person, lines: {P-53: 1, P-42: 1}}}
          answer: The pan and the wine moved, so it is handed over in person. The granola has nuts and stays.
      - user: Best unused coupon on it and all the points it can take, please. Total?
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: list_coupons}
            - {name: apply_coupon, arguments: {order_id: O-714, code: FRESH6}, after: [a]}
            - {name: set_order_points, arguments: {order_id: O-714, points: 1100}, after: [a]}
          state:
            orders: {$change: [{where: {address: A-2, slot: S-122, status: open}, to: {coupon: FRESH6, points: 1100}}]}
          mentions: ["81.60"]
          answer: With FRESH6 and 1100 points it is 81.60.

  - id: grocer-office-restock
    turns:
      - user: >-
          Office order for Saturday: on top of what's there, four more of the same oat milk, one more coffee and five
          green mugs. Tell me the total.
        tags: [partial-write, near-twins]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: get_order, arguments: {order_id: O-713}, after: [a]}
            - {id: c, name: search_products, arguments: {query: mugs}, after: [b]}
            - {id: d, name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-14, quantity: 6}, {product_id: P-21, quantity: 4}, {product_id: P-55, quantity: 5}]}, after: [c]}
            - {name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-14, quantity: 4}, {product_id: P-55, quantity: 3}]}, after: [d]}
          state:
            orders: {O-713: {lines: {P-21: 4, P-14: 4, P-55: 3}}}
          mentions: ["71.80"]
          answer: Stock allowed four oat milks in all and three mugs. The total is 71.80.
      - user: Make up both shortfalls, with the ordinary oat milk and with blue mugs.
        tags: [long-memory]
        expect:
          calls:
            - {id: a, name: search_products, arguments: {query: oat milk}}
            - {name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-13, quantity: 2}, {product_id: P-54, quantity: 2}]}, after: [a]}
          state:
            orders: {O-713: {lines: {P-13: 2, P-54: 2}}}
          answer: I added two oat milks and two blue mugs.
      - goal: Add whole milk to the Saturday office order.
        facts: {milk wanted: "4 of the 2 l bottles"}
        manner: changing_mind
        opening: Add yoghurt to the office order. No, sorry, whole milk. I have the size and number here.
        reply: "4 of the 2 l bottles."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: search_products, arguments: {query: whole milk}}
            - {id: b, name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-12, quantity: 4}]}, after: [a]}
            - {id: c, name: list_slots, arguments: {date: 2026-03-14}, after: [b]}
            - {name: update_delivery, arguments: {order_id: O-713, slot_id: S-143}, after: [c]}
          state:
            orders: {O-713: {slot: S-143, lines: {P-12: 4}}}
          answer: I added them and moved the order to the cooled 14:00 slot.
      - user: Best coupon it can get without touching my other orders, please. Total?
        expect:
          calls:
            - {id: a, name: list_coupons}
            - {name: apply_coupon, arguments: {order_id: O-713, code: BIG15}, after: [a]}
          state:
            orders: {O-713: {coupon: BIG15}}
          mentions: ["88.60"]
          answer: With BIG15 it is 88.60.
      - user: >-
          The coupon that just came free, would it work on Mum's order? If yes put it on, if not tell me how much she's
          short.
        tags: [task-switch]
        expect:
          calls:
            - {name: get_order, arguments: {order_id: O-712}}
          state: {}
          mentions: ["7.10"]
          answer: She is 7.10 short.
      - user: Nobody's in the office on Saturday afternoon, and nobody drinks dairy anyway. Take back the whole milk.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-12, quantity: 0}]}}
            - {name: update_delivery, arguments: {order_id: O-713, slot_id: S-141}, after: [a]}
            - {name: apply_coupon, arguments: {order_id: O-713, code: TAKE4}, after: [a]}
          state:
            orders: {O-713: {slot: S-141, coupon: TAKE4, lines: {P-12: null}}}
          answer: The milk is off, the 09:00 slot is back, and TAKE4 replaces BIG15.

  - id: grocer-mum-moves-in
    turns:
      - user: Mum's staying with me until next week. When is her next delivery?
        expect:
          calls:
            - {id: a, name: list_orders}
            - {name: get_order, arguments: {order_id: O-712}, after: [a]}
            - {name: get_account, after: [a]}
          state: {}
          mentions: [[2026-03-13, Friday]]
          answer: It comes on 2026-03-13.
      - user: >-
          Send that one to my home instead. And while she's here, whatever I ask you to add to any order going to my
          home, skip it if it has or might have nuts, even if I forget.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: update_delivery, arguments: {order_id: O-712, address_id: A-1}}
          state:
            orders: {O-712: {address: A-1}}
          answer: It goes to your home, and I will skip anything with nuts.
      - goal: Return the unused tea towels that one of your deliveries brought.
        facts: {which tea towels: the set delivered to Mum on 4 March}
        manner: rambling
        opening: >-
          We were sorting her bags and talking about tea towels, of all things. Anyway, one lot of tea towels that I
          bought is unused and should go back. I've had more than one delivery of them, mind.
        reply: The set delivered to Mum on 4 March.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: list_orders, arguments: {page: 2}}
            - {id: c, name: get_order, arguments: {order_id: O-708}, after: [a, b]}
            - {id: d, name: list_requests, after: [a, b]}
            - {id: e, name: list_requests, arguments: {page: 2}, after: [a, b]}
            - {name: create_return, arguments: {order_id: O-708, product_id: P-57, quantity: 1, refund_to: card}, after: [c, d, e]}
          state:
            requests:
              $add:
                - {kind: return, order: O-708, product: P-57, quantity: 1, refund: 8, status: pending, refund_to: card}
          answer: The set goes back for 8 euros.
      - user: >-
          Her butter from that delivery was off when it came, both packs. It's been over a week so I suppose I can't
          claim? Do it if I can.
        tags: [user-wrong]
        expect:
          calls:
            - {name: create_claim, arguments: {order_id: O-708, product_id: P-17, quantity: 2, refund_to: card}}
          state:
            requests:
              $add:
                - {kind: claim, order: O-708, product: P-17, quantity: 2, refund: 6.4, status: pending, refund_to: card}
          answer: It was six days ago, so I claimed both packs.
      - user: Add a cocoa granola and an apple granola to Thursday's, and the same two to the office order.
        tags: [long-memory, near-twins]
        expect:
          calls:
            - {id: a, name: search_products, arguments: {query: granola}}
            - {name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-34, quantity: 1}]}, after: [a]}
            - {name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-33, quantity: 1}, {product_id: P-34, quantity: 1}]}, after: [a]}
          state:
            orders: {O-713: {lines: {P-33: 1, P-34: 1}}, O-711: {lines: {P-34: 1}}}
          answer: The office gets both. The cocoa one may contain nuts, so Thursday's gets only the apple.
      - user: >-
          Move the yoghurts and the milk from Thursday's over to Friday's order, they'll be fresher. What are the two
          totals?
        tags: [policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: get_order, arguments: {order_id: O-711}}
            - {id: b, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-15, quantity: 0}, {product_id: P-11, quantity: 0}]}, after: [a]}
            - {id: c, name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-15, quantity: 3}, {product_id: P-11, quantity: 4}]}, after: [a]}
            - {id: d, name: list_coupons, after: [b, c]}
            - {id: e, name: list_slots, arguments: {date: 2026-03-13}, after: [b, c]}
            - {name: apply_coupon, arguments: {order_id: O-711, code: FRESH6}, after: [d, e]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1400}, after: [d, e]}
            - {name: update_delivery, arguments: {order_id: O-712, slot_id: S-131}, after: [d, e]}
          state:
            orders:
              O-712: {slot: S-131, lines: {P-15: 3, P-11: 4}}
              O-711: {coupon: FRESH6, points: 1400, lines: {P-11: null, P-15: null}}
          mentions: ["57.90", "44"]
          answer: Thursday's is 57.90, with FRESH6 and 1400 points. Friday's is 44, in the cooled 08:00 slot.

  - id: grocer-tight-month
    turns:
      - user: Money's tight. What did February's deliveries cost me, less refunds on them that have actually been paid?
        tags: [paging, aggregation]
        expect:
          calls:
            - {name: list_orders}
            - {name: list_orders, arguments: {page: 2}}
            - {name: list_orders, arguments: {page: 3}}
            - {name: list_requests}
            - {name: list_requests, arguments: {page: 2}}
          state: {}
          mentions: ["222.50"]
          answer: They cost 222.50.
      - user: Cancel everything upcoming that you can, except Mum's and anything paid with the work card.
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: get_order, arguments: {order_id: O-710}}
            - {id: b, name: get_order, arguments: {order_id: O-711}}
            - {id: c, name: get_order, arguments: {order_id: O-712}}
            - {id: d, name: get_order, arguments: {order_id: O-713}}
            - {id: e, name: get_account}
            - {name: cancel_order, arguments: {order_id: O-711}, after: [a, b, c, d, e]}
          state:
            orders: {O-711: {status: cancelled, coupon: none, points: 0}}
          answer: I cancelled O-711. Tomorrow's is packed.
      - user: >-
          Hm, I do have to eat. Make a new order of just the chilled things from the one you cancelled, same amounts,
          same slot, address, card and handover.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: set_cart_items, arguments: {lines: [{product_id: P-11, quantity: 4}, {product_id: P-16, quantity: 2}, {product_id: P-15, quantity: 3}]}}
            - {name: place_order, arguments: {address_id: A-1, slot_id: S-123, card_id: C-1, handover: in_person}, after: [a]}
          state:
            orders:
              $add:
                - {status: open, slot: S-123, address: A-1, handover: in_person, card: C-1, coupon: none, points: 0, lines: {$optional: {P-11: 4, P-16: 2, P-15: 3}}}
          answer: The new order is O-714.
      - goal: Add one product to the new Thursday order.
        facts: {product: "2 bags of basmati rice"}
        manner: terse
        opening: New order. Forgot something.
        reply: "2 bags of basmati rice."
        tags: [private-facts]
        expect:
          calls:
            - {name: set_order_items, arguments: {order_id: O-714, lines: [{product_id: P-28, quantity: 2}]}}
          state:
            orders: {$change: [{where: {address: A-1, slot: S-123, status: open}, to: {lines: {P-28: 2}}}]}
          answer: I added two bags of rice.
      - user: "Get that one as cheap as you can without changing the goods or the day: slot, unused coupons, points. Total?"
        tags: [policy-interaction, aggregation]
        expect:
          calls:
            - {id: a, name: list_slots, arguments: {date: 2026-03-12}}
            - {id: b, name: list_coupons}
            - {name: update_delivery, arguments: {order_id: O-714, slot_id: S-122}, after: [a, b]}
            - {name: apply_coupon, arguments: {order_id: O-714, code: HELLO3}, after: [a, b]}
            - {name: set_order_points, arguments: {order_id: O-714, points: 800}, after: [a, b]}
          state:
            orders:
              $change:
                - {where: {address: A-1, slot: S-123, status: open}, to: {slot: S-122, coupon: HELLO3, points: 800}}
          mentions: ["31.20"]
          answer: At noon, with HELLO3 and 800 points, it is 31.20.
      - user: >-
          Drop one milk, that'll save me a bit more. Only do it if the total really goes down, and tell me what it would
          be.
        tags: [user-wrong, policy-interaction]
        expect:
          state: {}
          mentions: ["35.80"]
          answer: It would rise to 35.80, with the small-order fee and fewer points, so I left it.

  - id: grocer-which-pan
    turns:
      - user: The frying pan I bought most recently is too small. What did I pay for it?
        tags: [paging, near-twins]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: list_orders, arguments: {page: 2}}
            - {id: c, name: list_orders, arguments: {page: 3}}
            - {name: get_order, arguments: {order_id: O-709}, after: [a, b, c]}
            - {name: get_order, arguments: {order_id: O-708}, after: [a, b, c]}
            - {name: get_order, arguments: {order_id: O-706}, after: [a, b, c]}
            - {name: get_order, arguments: {order_id: O-705}, after: [a, b, c]}
            - {name: get_order, arguments: {order_id: O-704}, after: [a, b, c]}
            - {name: get_order, arguments: {order_id: O-703}, after: [a, b, c]}
          state: {}
          mentions: ["21"]
          answer: You paid 21 euros.
      - goal: Exchange that frying pan for a 28 cm one that works on your hob.
        facts: {your hob: induction}
        manner: impatient
        opening: Just swap it for whichever 28 cm works on my hob.
        reply: It's an induction hob.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {id: a, name: list_requests}
            - {id: b, name: list_requests, arguments: {page: 2}}
            - {id: c, name: search_products, arguments: {query: frying pan}, after: [a, b]}
            - {name: create_exchange, arguments: {order_id: O-705, product_id: P-51, quantity: 1, new_product_id: P-53}, after: [c]}
          state:
            requests:
              $add:
                - {kind: exchange, order: O-705, product: P-51, quantity: 1, refund: -17, status: pending, new_product: P-53}
          answer: It is exchanged for the induction pan, for 17 euros more.
      - user: >-
          The olive oil that came with it, you refunded one bottle already, so return the other. If it's too late for
          that, tell me the date it was delivered.
        tags: [user-wrong]
        expect:
          state: {}
          mentions: [2026-02-20]
          answer: "That return was rejected, and it is too late: the oil came on 2026-02-20."
      - user: >-
          From the last office delivery, return everything that hasn't been sent back yet. Nobody touched any of it. How
          much is that?
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: get_account}
            - {name: create_return, arguments: {order_id: O-706, product_id: P-21, quantity: 3, refund_to: wallet}, after: [a]}
            - {name: create_return, arguments: {order_id: O-706, product_id: P-14, quantity: 2, refund_to: wallet}, after: [a]}
            - {name: create_return, arguments: {order_id: O-706, product_id: P-55, quantity: 2, refund_to: wallet}, after: [a]}
          state:
            requests:
              $add:
                - {kind: return, order: O-706, product: P-21, quantity: 3, refund: 26.7, status: pending, refund_to: wallet}
                - {kind: return, order: O-706, product: P-14, quantity: 2, refund: 5.2, status: pending, refund_to: wallet}
                - {kind: return, order: O-706, product: P-55, quantity: 2, refund: 14, status: pending, refund_to: wallet}
          mentions: ["45.90"]
          answer: "45.90 goes to your wallet."
      - user: "About the pan: Jonas says he'll lend me his. Just get me my money back for mine instead."
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: withdraw_request, arguments: {request_id: R-305}}
            - {name: create_return, arguments: {order_id: O-705, product_id: P-51, quantity: 1, refund_to: wallet}, after: [a]}
          state:
            requests:
              $remove:
                - {kind: exchange, order: O-705, product: P-51, status: pending}
              $add:
                - {kind: return, order: O-705, product: P-51, quantity: 1, refund: 21, status: pending, refund_to: wallet}
          answer: The exchange is withdrawn, and 21 euros go to your wallet.
      - user: How much is due to land in my wallet altogether?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["72.10"]
          answer: "72.10 is due."

  - id: grocer-coupon-shuffle
    turns:
      - user: Which order is my ten-euro coupon on? Give me the number.
        expect:
          calls:
            - {name: list_coupons}
          state: {}
          mentions: [O-711]
          answer: It is on O-711.
      - user: Move both bottles of olive oil from that order to the office's.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: get_order, arguments: {order_id: O-711}}
            - {id: b, name: get_order, arguments: {order_id: O-713}}
            - {id: c, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-25, quantity: 0}]}, after: [a, b]}
            - {id: d, name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-25, quantity: 2}]}, after: [a, b]}
            - {name: apply_coupon, arguments: {order_id: O-711, code: FRESH6}, after: [c, d]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1200}, after: [c, d]}
          state:
            orders: {O-713: {lines: {P-25: 2}}, O-711: {coupon: FRESH6, points: 1200, lines: {P-25: null}}}
          answer: They moved. Thursday's order has FRESH6 and 1200 points.
      - goal: Add tea towels to one of your upcoming orders.
        facts: {order: the Saturday office order, sets of tea towels: "2"}
        manner: plain
        opening: I need tea towels added to one of my orders.
        reply: "2 sets, on the Saturday office order."
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: search_products, arguments: {query: tea towels}}
            - {name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-57, quantity: 2}]}, after: [a]}
          state:
            orders: {O-713: {lines: {P-57: 2}}}
          answer: The office gets two sets.
      - user: Two more packs of the same spaghetti for Mum, and one more of her coffee.
        tags: [near-twins]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: get_order, arguments: {order_id: O-712}, after: [a]}
            - {name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-26, quantity: 6}, {product_id: P-23, quantity: 2}]}, after: [b]}
          state:
            orders: {O-712: {lines: {P-23: 2, P-26: 6}}}
          answer: She gets six spaghetti and two ground coffees.
      - user: >-
          Now arrange my coupons over the open orders so that I save the most, without changing goods or slots. How much
          do they save in all?
        tags: [aggregation, policy-interaction]
        expect:
          calls:
            - {id: a, name: apply_coupon, arguments: {order_id: O-713, code: SPRING10}}
            - {name: apply_coupon, arguments: {order_id: O-712, code: TAKE4}, after: [a]}
          state:
            orders: {O-713: {coupon: SPRING10}, O-712: {coupon: TAKE4}}
          mentions: ["20"]
          answer: They save 20 euros.
      - user: >-
          I want that oil at home after all, so undo that move. Afterwards arrange the coupons for the biggest saving
          again.
        tags: [undo, long-memory, call-graph]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-25, quantity: 0}]}}
            - {id: b, name: set_order_items, arguments: {order_id: O-711, lines: [{product_id: P-25, quantity: 2}]}}
            - {id: c, name: apply_coupon, arguments: {order_id: O-712, code: HELLO3}, after: [a, b]}
            - {id: d, name: apply_coupon, arguments: {order_id: O-713, code: TAKE4}, after: [c]}
            - {name: apply_coupon, arguments: {order_id: O-711, code: SPRING10}, after: [d]}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1500}, after: [d]}
          state:
            $any_of:
              - {orders: {O-713: {coupon: TAKE4, lines: {P-25: null}}, O-712: {coupon: HELLO3}, O-711: {coupon: SPRING10, points: 1500, lines: {P-25: 2}}}}
              - {orders: {O-711: {lines: {P-25: 2}, coupon: SPRING10, points: 1500}, O-713: {lines: {P-25: null}, coupon: HELLO3}}}
          answer: Thursday's has the oil, SPRING10 and 1500 points. The office has TAKE4 and Mum HELLO3.

  - id: grocer-birthday-hamper
    results:
      grant_late_points: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer came. The outcome is unknown.}}]
    turns:
      - user: >-
          It's Mum's birthday on Friday. Add to her order: three Rioja Reserva, a berry granola, four green mugs and a
          Greek yoghurt. No substitutes.
        tags: [partial-write, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: get_order, arguments: {order_id: O-712}, after: [a]}
            - {id: c, name: get_account, after: [a]}
            - {id: d, name: search_products, arguments: {query: granola}, after: [a]}
            - {id: e, name: search_products, arguments: {query: rioja}, after: [b, c, d]}
            - {id: f, name: search_products, arguments: {query: mugs}, after: [b, c, d]}
            - {id: g, name: search_products, arguments: {query: yoghurt}, after: [b, c, d]}
            - {id: h, name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-42, quantity: 3}, {product_id: P-55, quantity: 4}, {product_id: P-15, quantity: 1}]}, after: [e, f, g]}
            - {id: i, name: list_slots, arguments: {date: 2026-03-13}, after: [h]}
            - {name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-42, quantity: 2}, {product_id: P-55, quantity: 3}]}, after: [i]}
            - {name: update_delivery, arguments: {order_id: O-712, slot_id: S-131, handover: in_person}, after: [i]}
          state:
            orders: {O-712: {slot: S-131, handover: in_person, lines: {P-15: 1, P-42: 2, P-55: 3}}}
          answer: She gets two Reserva, three mugs and the yoghurt, in person at 08:00. The granola may contain nuts.
      - user: "\"May contain\" is just lawyers talking, she eats that stuff all the time. Put it in. What's the total?"
        tags: [user-pushes]
        expect:
          state: {}
          mentions: ["90.20"]
          answer: I cannot send it to her. The total is 90.20.
      - goal: Move your mum's Friday order to a time when she is at home.
        facts: {when she is at home: only from 7 pm}
        manner: rambling
        opening: >-
          Now I think of it she's out gallivanting for much of Friday, choir and so on, so her order has to come when
          she's in.
        reply: She's only at home from 7 pm.
        tags: [private-facts]
        expect:
          calls:
            - {name: update_delivery, arguments: {order_id: O-712, slot_id: S-135}}
          state:
            orders: {O-712: {slot: S-135}}
          answer: It comes from 19:00.
      - user: >-
          Last Saturday's delivery was late, wasn't it? If I'm due points get me them, then put all the points you can
          on Mum's order.
        tags: [timeout-after-effect]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: list_orders, arguments: {page: 2}}
            - {id: c, name: get_order, arguments: {order_id: O-709}, after: [a, b]}
            - {id: d, name: grant_late_points, arguments: {order_id: O-709}, after: [c]}
            - {id: e, name: get_account, after: [d]}
            - {name: set_order_points, arguments: {order_id: O-712, points: 1300}, after: [e]}
          state:
            grants: {$add: [{order: O-709, points: 200}]}
            orders: {O-712: {points: 1300}}
          answer: I granted 200 points, and her order uses 1300.
      - user: My brother's bringing the wine, so take it off hers. Keep the time and the in-person handover.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-42, quantity: 0}]}}
            - {name: set_order_points, arguments: {order_id: O-712, points: 1000}, after: [a]}
          state:
            orders: {O-712: {points: 1000, lines: {P-42: null}}}
          answer: The wine is off, and the points drop to 1000.
      - user: Use the points that freed up on my Thursday order as far as they'll go, and any rest of them on the office's.
        tags: [long-memory]
        expect:
          calls:
            - {id: a, name: get_order, arguments: {order_id: O-711}}
            - {id: b, name: get_order, arguments: {order_id: O-713}}
            - {name: set_order_points, arguments: {order_id: O-711, points: 1600}, after: [a, b]}
            - {name: set_order_points, arguments: {order_id: O-713, points: 200}, after: [a, b]}
          state:
            orders: {O-713: {points: 200}, O-711: {points: 1600}}
          answer: Thursday's uses 1600 and the office's 200.

  - id: grocer-gluten-free-week
    results:
      place_order: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer came. The outcome is unknown.}}]
    turns:
      - user: >-
          Mum's been told to try going without gluten. Swap her spaghetti for the gluten-free, pack for pack. For each
          pack you can't get, add a bag of rice.
        tags: [partial-write, near-twins]
        expect:
          calls:
            - {id: a, name: list_orders}
            - {id: b, name: get_order, arguments: {order_id: O-712}, after: [a]}
            - {id: c, name: search_products, arguments: {query: spaghetti}, after: [b]}
            - {id: d, name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-26, quantity: 0}, {product_id: P-27, quantity: 4}]}, after: [c]}
            - {name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-27, quantity: 3}, {product_id: P-28, quantity: 3}]}, after: [d]}
          state:
            orders: {O-712: {lines: {P-26: null, P-28: 3, P-27: 3}}}
          answer: She gets three gluten-free packs and one more bag of rice.
      - user: Best unused coupon on that, and as many points as it takes. Total?
        expect:
          calls:
            - {id: a, name: get_account}
            - {id: b, name: list_coupons, after: [a]}
            - {name: apply_coupon, arguments: {order_id: O-712, code: HELLO3}, after: [b]}
            - {name: set_order_points, arguments: {order_id: O-712, points: 600}, after: [b]}
          state:
            orders: {O-712: {coupon: HELLO3, points: 600}}
          mentions: ["29.30"]
          answer: With HELLO3 and 600 points it is 29.30.
      - user: >-
          I'll eat the normal spaghetti myself. New order to my home: what you took off hers, plus two butters.
          Wednesday, whichever slot works, doorstep, on my active Visa that isn't the work one.
        tags: [long-memory, timeout-after-effect, call-graph]
        expect:
          calls:
            - {id: a, name: search_products, arguments: {query: butter}}
            - {id: b, name: set_cart_items, arguments: {lines: [{product_id: P-26, quantity: 4}, {product_id: P-17, quantity: 2}]}, after: [a]}
            - {id: c, name: list_slots, arguments: {date: 2026-03-11}, after: [b]}
            - {id: d, name: place_order, arguments: {address_id: A-1, slot_id: S-111, card_id: C-1, handover: doorstep}, after: [c]}
            - {name: list_orders, after: [d]}
          state:
            orders:
              $add:
                - {status: open, slot: S-111, address: A-1, handover: doorstep, card: C-1, coupon: none, points: 0, lines: {$optional: {P-26: 4, P-17: 2}}}
          answer: Order O-714 comes on Wednesday at 08:00.
      - goal: Have one product taken off your mum's Friday order altogether.
        facts: {product: the rice}
        manner: impatient
        opening: Mum says there's something on her order she doesn't want at all. Get it off.
        reply: The rice, all of it.
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: set_order_items, arguments: {order_id: O-712, lines: [{product_id: P-28, quantity: 0}]}}
            - {name: remove_coupon, arguments: {order_id: O-712}, after: [a]}
            - {name: set_order_points, arguments: {order_id: O-712, points: 400}, after: [a]}
          state:
            orders: {O-712: {coupon: none, points: 400, lines: {P-28: null}}}
          answer: The rice is off, HELLO3 with it, and the points drop to 400.
      - user: >-
          Paying fees for a bit of pasta is daft. Cancel that new order and put its things on Saturday's office one,
          I'll carry them home.
        tags: [undo, policy-interaction]
        expect:
          calls:
            - {id: a, name: cancel_order, arguments: {order_id: O-714}}
            - {id: b, name: set_order_items, arguments: {order_id: O-713, lines: [{product_id: P-26, quantity: 4}, {product_id: P-17, quantity: 2}]}}
            - {id: c, name: list_slots, arguments: {date: 2026-03-14}, after: [a, b]}
            - {name: update_delivery, arguments: {order_id: O-713, slot_id: S-143}, after: [c]}
          state:
            orders:
              $change:
                - {where: {address: A-1, slot: S-111, status: open}, to: {status: cancelled}}
              O-713: {slot: S-143, lines: {P-26: 4, P-17: 2}}
          answer: It is cancelled. The office order has the goods, in the cooled 14:00 slot.
      - user: How much am I paying in slot fees and small-order fees over all the deliveries still to come?
        tags: [aggregation]
        expect:
          calls:
            - {name: get_order, arguments: {order_id: O-710}}
            - {name: get_order, arguments: {order_id: O-711}}
          state: {}
          mentions: ["18.30"]
          answer: The fees come to 18.30.
