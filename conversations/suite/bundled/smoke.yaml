name: smoke
description: Four short scenarios of the shop suite that together reach all eight rubrics.
include:
  - suite: shop
    scenarios: [orders-by-email, stock-of-two, coupon-fallback, which-order]
