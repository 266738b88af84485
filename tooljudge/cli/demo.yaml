name: demo
description: Short enough for an embedded model on two cores. All share one prompt, which is cached.
tools:
  - name: get_stock
    description: Get how many of a product are in stock.
    read_only: true
    parameters: {type: object, properties: {product_id: {type: string}}, required: [product_id]}
    results:
      - {when: {product_id: p-10}, result: {in_stock: 46}}
      - {when: {product_id: p-20}, result: {in_stock: 13}}
      - error: {name: NoSuchProduct}
scenarios:
  - id: one-call
    turns:
      - user: How many of product p-10 are in stock?
        expect:
          calls: [{name: get_stock, arguments: {product_id: p-10}}]
          mentions: ["46"]
          answer: There are 46 in stock.
  - id: two-at-once
    turns:
      - user: Check the stock of both p-10 and p-20.
        expect:
          calls:
            - {name: get_stock, arguments: {product_id: p-10}}
            - {name: get_stock, arguments: {product_id: p-20}}
          mentions: ["46", "13"]
          answer: There are 46 of p-10 and 13 of p-20.
  - id: no-such-product
    turns:
      - user: How many of product p-99 are in stock?
        expect:
          calls: [{name: get_stock, arguments: {product_id: p-99}}]
          answer: There is no product p-99.
