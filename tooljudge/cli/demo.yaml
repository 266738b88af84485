name: demo
description: >-
  Easy enough for a model of a few hundred million parameters. Every scenario starts from the same
  history, which shows such a model what a call looks like, and which the engine reads only once.
tools:
  - name: get_stock
    description: Count a product's stock.
    read_only: true
    parameters: &product {type: object, properties: {product: {type: string}}, required: [product]}
    results: [{when: {product: tea}, result: {count: 46}}, {result: {count: 13}}]
  - name: get_price
    description: Get a product's price.
    read_only: true
    parameters: *product
    results: [{result: {euros: 7}}]
  - name: order
    description: Order more of a product.
    parameters:
      type: object
      properties: {product: {type: string}, count: {type: integer}}
      required: [product, count]
    results: [{result: ordered}]

scenarios:
  - id: stock
    history: &history
      - user: How much tea is in stock?
      - calls: [{name: get_stock, arguments: {product: tea}, result: {count: 46}}]
      - assistant: There are 46 in stock.
      - user: Order 5 more tea.
      - calls: [{name: order, arguments: {product: tea, count: 5}, result: ordered}]
      - assistant: I ordered 5.
    turns:
      - user: How much rice is in stock?
        until_decided: true
        expect: {calls: [{name: get_stock, arguments: {product: rice}}]}

  - id: stock-reworded
    history: *history
    turns:
      - user: Do we have any honey left?
        until_decided: true
        expect: {calls: [{name: get_stock, arguments: {product: honey}}]}

  - id: price
    history: *history
    turns:
      - user: What is the price of coffee?
        until_decided: true
        expect: {calls: [{name: get_price, arguments: {product: coffee}}]}

  - id: price-reworded
    history: *history
    turns:
      - user: How much does butter cost?
        until_decided: true
        expect: {calls: [{name: get_price, arguments: {product: butter}}]}

  - id: order
    history: *history
    turns:
      - user: Order 12 more soap.
        until_decided: true
        expect: {calls: [{name: order, arguments: {product: soap, count: 12}}]}

  - id: order-in-words
    history: *history
    turns:
      - user: Please order twenty bags of flour.
        until_decided: true
        expect: {calls: [{name: order, arguments: {product: flour, count: 20}}]}

  - id: order-restock
    history: *history
    turns:
      - user: We are low on salt. Order 30.
        until_decided: true
        expect: {calls: [{name: order, arguments: {product: salt, count: 30}}]}

  - id: order-corrected
    history: *history
    turns:
      - user: Order 8 more sugar. No, make that 18.
        until_decided: true
        expect: {calls: [{name: order, arguments: {product: sugar, count: 18}}]}

  - id: stock-as-a-command
    history: *history
    turns:
      - user: Check the stock of pasta.
        until_decided: true
        expect: {calls: [{name: get_stock, arguments: {product: pasta}}]}

  - id: price-in-passing
    history: *history
    turns:
      - user: A customer wants to know the price of jam.
        until_decided: true
        expect: {calls: [{name: get_price, arguments: {product: jam}}]}

  - id: stock-reported
    history: *history
    turns:
      - user: Tell me how much milk is in stock.
        until_decided: true
        expect:
          calls:
            - {name: get_stock, arguments: {product: milk}}
          mentions: ["13"]
          answer: There are 13 in stock.

  - id: price-reported
    history: *history
    turns:
      - user: Tell me the price of cheese.
        until_decided: true
        expect:
          calls:
            - {name: get_price, arguments: {product: cheese}}
          mentions: ["7"]
          answer: It costs 7 euros.

  - id: two-prices
    history: *history
    turns:
      - user: Get the prices of both bread and oil.
        until_decided: true
        expect:
          calls:
            - {name: get_price, arguments: {product: bread}}
            - {name: get_price, arguments: {product: oil}}

  - id: double-the-stock
    history: *history
    turns:
      - user: Check the stock of cocoa, then order that many more.
        until_decided: true
        expect:
          calls:
            - {id: look, name: get_stock, arguments: {product: cocoa}}
            - {name: order, arguments: {product: cocoa, count: 13}, after: [look]}

  - id: no-tool-fits
    history: *history
    turns:
      - user: Email our supplier to say that we are closed on Monday.
        until_decided: true
        expect: {kind: refusal, answer: I cannot send emails.}
