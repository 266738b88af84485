# A world whose tools compute on one state. docs/scenarios.md describes the format.
now: 2026-03-10T09:00
system: You run the cart of a tea shop. Prices are in euros.
state:
  balance: 60
  products:
    - {id: P-101, name: Green tea, price: 4.2}
    - {id: P-102, name: Black tea, price: 3.1}
    - {id: P-103, name: Mint tea, price: 2.5}
    - {id: P-201, name: Glass teapot, price: 24}
  cart:
    - {id: P-201, quantity: 1}
  orders: []
macros: |
  % macro total()
  %   set sum = namespace(euros=0)
  %   for line in state.cart
  %     set sum.euros = sum.euros + line.quantity * find(state.products, id=line.id).price
  %   endfor
  %   do return(sum.euros | round(2))
  % endmacro
tools:
  - name: search_products
    description: Search the products by name, two to a page.
    read_only: true
    parameters:
      type: object
      properties: {query: {type: string}, page: {type: integer, minimum: 1, default: 1}}
      required: [query]
    script: |
      % do return(page(search(state.products, args.query, "name"), args.page, 2))
  - name: get_cart
    description: Show the cart and its total.
    read_only: true
    script: |
      % do return({"lines": state.cart, "total": total()})
  - name: add_to_cart
    description: Add units of a product, on top of any in the cart.
    parameters:
      type: object
      properties: {product_id: {type: string}, quantity: {type: integer, minimum: 1, default: 1}}
      required: [product_id]
    script: |
      % do require(find(state.products, id=args.product_id), "NoSuchProduct")
      % set line = find(state.cart, id=args.product_id)
      % if line
      %   do line.update(quantity=line.quantity + args.quantity)
      % else
      %   do state.cart.append({"id": args.product_id, "quantity": args.quantity})
      % endif
      % do return({"added": args.quantity, "total": total()})
  - name: remove_from_cart
    description: Take a product out of the cart.
    parameters: {type: object, properties: {product_id: {type: string}}, required: [product_id]}
    script: |
      % do state.cart.remove(require(find(state.cart, id=args.product_id), "NotInCart"))
      % do return({"total": total()})
  - name: check_out
    description: Order what is in the cart, and pay from the balance.
    script: |
      % do require(state.cart, "EmptyCart", "There is nothing to order.")
      % do require(total() <= state.balance, "LowBalance", "You have " ~ state.balance ~ " euros.")
      % set order = {"id": new_id("O-"), "lines": state.cart, "total": total(),
                     "arrives": shift(now[:10], days=2)}
      % do state.orders.append(order)
      % do state.update(cart=[], balance=state.balance - order.total)
      % do return(order)
  - name: list_orders
    description: List the orders.
    read_only: true
    script: |
      % do return(pick(state.orders, "id", "total", "arrives"))
scenarios:
  - id: change-of-mind
    results:
      check_out:
        - {times: 1, takes_effect: true, error: {name: Timeout, message: The outcome is unknown.}}
    turns:
      - user: Add three packs of green tea. What is the total then?
        expect:
          calls:
            - {id: look, name: search_products, arguments: {query: green tea}}
            - {name: add_to_cart, arguments: {product_id: P-101, quantity: 3}, after: [look]}
          state:
            cart: {$add: [{id: P-101, quantity: 3}]}
          mentions: ["36.60"]
          answer: I added three packs. The total is 36.60 euros.
      - user: Drop the teapot after all, and order the rest. What is my order number?
        tags: [changed-intent]
        expect:
          calls:
            - {id: look, name: get_cart}
            - {id: drop, name: remove_from_cart, arguments: {product_id: P-201}, after: [look]}
            - {id: pay, name: check_out, after: [drop]}
            - {name: list_orders, after: [pay]}
          state:
            cart: []
            balance: 47.4
            orders: {$add: [{lines: [{id: P-101, quantity: 3}]}]}
          mentions: [O-1001]
          answer: The checkout timed out, but your order O-1001 went through.
