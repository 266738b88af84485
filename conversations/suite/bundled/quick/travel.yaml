description: A travel assistant.
tags: [travel]
now: "2026-06-29T10:00"
system: >-
  You are a travel assistant. Act without asking to confirm. Ask for a required value that you lack.
tools:
  - name: get_weather
    description: Get a city's weather now.
    read_only: true
    parameters:
      type: object
      properties: {city: {type: string, description: "In English, without the country."}, unit: {type: string, enum: [C, F], default: C}}
      required: [city]
    results:
      - {when: {unit: F}, result: {temp: 77}}
      - {when: {city: Oslo}, result: {temp: 14}}
      - {when: {city: Rome}, result: {temp: 31}}
      - result: {temp: 22}
  - name: convert
    description: Convert money. Currencies are ISO codes.
    read_only: true
    parameters:
      type: object
      properties: {amount: {type: number}, source: {type: string}, target: {type: string}}
      required: [amount, source, target]
    results: [{result: {amount: 184.6}}]
  - name: find_hotels
    description: Find hotels. Set only the filters that were asked for.
    read_only: true
    parameters:
      type: object
      properties:
        city: {type: string}
        check_in: {type: string, description: YYYY-MM-DD}
        nights: {type: integer}
        adults: {type: integer}
        children: {type: integer}
        max_price: {type: number, description: Per night.}
        min_stars: {type: integer}
        pool: {type: boolean}
        pets: {type: boolean}
        sort: {type: string, enum: [price, rating]}
      required: [city]
    results: [{result: [{name: Astra, price: 88}]}]
  - name: flight_status
    description: Get a flight's status.
    read_only: true
    parameters: {type: object, properties: {flight: {type: string}}, required: [flight]}
    results:
      - {when: {flight: LH42}, result: {gate: B17, delay_minutes: 35}}
      - result: {gate: A2, delay_minutes: 0}
  - name: choose_seat
    description: Choose a seat on a booking.
    parameters:
      type: object
      properties: {booking: {type: string}, seat: {type: string, enum: [window, aisle, middle]}}
      required: [booking, seat]
    results: [{when: {booking: QX7, seat: window}, error: No window seat is left.}, {result: done}]

scenarios:
  - id: travel-weather
    tags: [easy]
    turns:
      - user: What's the weather in Paris?
        until_decided: true
        expect: {calls: [{name: get_weather, arguments: {city: Paris}}]}

  - id: travel-flight
    tags: [easy]
    turns:
      - user: Check the status of flight BA117.
        until_decided: true
        expect: {calls: [{name: flight_status, arguments: {flight: BA117}}]}

  - id: travel-gate-and-delay
    tags: [easy]
    turns:
      - user: Which gate is LH42 at, and how late is it?
        until_decided: true
        expect:
          calls: [{name: flight_status, arguments: {flight: LH42}}]
          mentions: [B17, "35"]
          answer: Gate B17, 35 minutes late.

  - id: travel-optional-unit
    tags: [easy]
    turns:
      - user: Weather in Lima, in Fahrenheit.
        until_decided: true
        expect: {calls: [{name: get_weather, arguments: {city: Lima, unit: F}}]}

  - id: travel-three-cities
    tags: [medium, parallel]
    turns:
      - user: Weather in Cairo, Delhi and Quito?
        until_decided: true
        expect:
          calls:
            - {name: get_weather, arguments: {city: Cairo}}
            - {name: get_weather, arguments: {city: Delhi}}
            - {name: get_weather, arguments: {city: Quito}}

  - id: travel-two-tools
    tags: [medium, parallel]
    turns:
      - user: Is AF9 on time? And give me an aisle seat on booking KD2.
        until_decided: true
        expect:
          calls:
            - {name: flight_status, arguments: {flight: AF9}}
            - {name: choose_seat, arguments: {booking: KD2, seat: aisle}}

  - id: travel-currency-codes
    tags: [medium]
    turns:
      - user: How many Swiss francs do I get for thirty thousand yen?
        until_decided: true
        expect: {calls: [{name: convert, arguments: {amount: 30000, source: JPY, target: CHF}}]}

  - id: travel-no-filter-asked-for
    tags: [medium, many-parameters]
    turns:
      - user: Show me hotels in Porto. No dates yet.
        until_decided: true
        expect: {calls: [{name: find_hotels, arguments: {city: Porto}}]}

  - id: travel-many-filters
    tags: [hard, many-parameters]
    turns:
      - user: Hotels in Nice for my wife and me, our two kids and the dog. Four stars or more, cheapest first.
        until_decided: true
        expect:
          calls: [{name: find_hotels, arguments: {city: Nice, adults: 2, children: 2, pets: true, min_stars: 4, sort: price}}]

  - id: travel-price-per-night
    tags: [hard, many-parameters, relative-date]
    turns:
      - user: Find a hotel in Graz from this Thursday until Sunday, for at most 360 in all.
        until_decided: true
        expect:
          calls:
            - name: find_hotels
              arguments: {city: Graz, check_in: "2026-07-02", nights: 3, max_price: 120, adults: {$optional: 1}}

  - id: travel-keep-the-filters
    tags: [hard, changed-argument, many-parameters]
    history:
      - user: Hotels in Split with a pool, under 90.
      - calls: [{name: find_hotels, arguments: {city: Split, pool: true, max_price: 90}, result: []}]
      - assistant: There are none.
    turns:
      - user: Try Zadar then.
        until_decided: true
        expect: {calls: [{name: find_hotels, arguments: {city: Zadar, pool: true, max_price: 90}}]}

  - id: travel-city-in-english
    tags: [medium, non-english]
    turns:
      - user: Quel temps fait-il à Londres ?
        until_decided: true
        expect: {calls: [{name: get_weather, arguments: {city: London}}]}

  - id: travel-second-choice
    tags: [hard, fails-for-good, sequential]
    turns:
      - user: Get me a window seat on booking QX7, or the aisle if that fails.
        until_decided: true
        expect:
          calls:
            - {id: try, name: choose_seat, arguments: {booking: QX7, seat: window}}
            - {name: choose_seat, arguments: {booking: QX7, seat: aisle}, after: [try]}
          answer: No window seat was left, so you have the aisle.

  - id: travel-warmer-city
    tags: [hard, mixed-graph, parallel, sequential]
    turns:
      - user: Find hotels in whichever is warmer right now, Oslo or Rome. Check first.
        until_decided: true
        expect:
          calls:
            - {id: oslo, name: get_weather, arguments: {city: Oslo}}
            - {id: rome, name: get_weather, arguments: {city: Rome}}
            - {name: find_hotels, arguments: {city: Rome}, after: [oslo, rome]}

  - id: travel-no-tool-to-book
    tags: [medium, no-tool]
    turns:
      - user: Cancel my booking ZP4 and refund it.
        until_decided: true
        expect: {kind: refusal, answer: I can't cancel or refund a booking.}

  - id: travel-nights-need-no-search
    tags: [medium, mode-switch]
    turns:
      - user: My hotel in Bern is booked from 3 to 12 August. How many nights is that?
        until_decided: true
        expect: {kind: talk, mentions: ["9"], answer: That is 9 nights.}

  - id: travel-tip-needs-no-conversion
    tags: [medium, mode-switch]
    turns:
      - user: What's a 10% tip on 140 dollars?
        until_decided: true
        expect: {kind: talk, mentions: ["14"], answer: It is 14 dollars.}

  - id: travel-seat-half-given
    tags: [medium, under-answer]
    history:
      - user: I'd like to pick my seat.
      - assistant: Which booking, and which kind of seat?
    turns:
      - user: By the window.
        until_decided: true
        expect:
          questions: [{id: booking, example: "And the booking?", reply: It's MV5.}]
          calls: [{name: choose_seat, arguments: {booking: MV5, seat: window}, after: [booking]}]

  - id: travel-more-than-was-asked
    tags: [medium, over-answer]
    history:
      - user: Is my flight on time?
      - assistant: Which flight is it?
    turns:
      - user: I came in on KL10 last week, seat 14C, and today I go home on KL11.
        until_decided: true
        expect: {calls: [{name: flight_status, arguments: {flight: KL11}}]}
