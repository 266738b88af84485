description: A travel agency's flights, fares, change fees, seats, bags, hotels, transfers and vouchers, for a family of five.
now: 2026-05-04T09:00
tags: [trips]
system: |
  You are the assistant of Wayfare, a travel agency. Daniel Okafor of London is signed in and may act for all travellers on his account. Prices are in euros and times are local.
  The tools do not enforce these rules. You must, and you make no exceptions.
  1. Do what is asked at once, without asking for confirmation, along with whatever these rules make necessary. Ask only for a detail that you cannot look up. If part of a request is not allowed, do the rest and say so.
  2. A flight change costs 40 on a standard fare and nothing on flex, plus any rise in the fare. A light ticket cannot be changed, unless the customer tells you to upgrade it first. Never cancel and rebook in place of a change.
  3. A cancelled flex ticket is refunded to the card, a standard one as a voucher less 40, and a light one not at all.
  4. If the airline has retimed a ticket's flight by 120 minutes or more, then on any fare it can be changed with the fee waived, or cancelled with a refund to the card. Waive fees for nothing else.
  5. A child under 12 flies only with an adult (18 or over) of the account on the same flight.
  6. A flight change drops the seat. Unless the customer wants another, give whoever had one the same seat on the new flight. Those who cannot have it then get the same letter in the lowest free row that they may sit in.
  7. Exit rows are only for adults without reduced mobility.
  8. Keep a trip's transfer, if it has one, at 45 minutes after its last traveller lands at the destination.
  9. Keep a trip's hotel stay from the date when its first traveller leaves London to the date when its last flies home. A prepaid stay can be extended, but never shortened or cancelled. Change a stay in place unless the hotel changes, and its rooms only when asked.
  10. When nobody is left on a trip, cancel its transfer, and its stay unless prepaid.
  11. Work trips go on the work card, with no vouchers and hotels of at most 180 a night. Private trips go on the personal card.
  12. On each new private ticket use the traveller's own unused voucher that expires first, if they have one that is still valid.
  13. On request, issue compensation for each ticket whose flight landed 180 minutes late or more, unless weather was the cause, once per ticket.
  14. When the customer takes back something that was done to a ticket today, use undo_ticket, and also reverse whatever these rules changed because of it.
  15. If a bag limit is in the way, book as many bags as it allows. After a timeout, check what happened before you try again.
state:
  travellers:
    - {id: T-1, name: Daniel Okafor, relation: self, born: 1981-02-17}
    - {id: T-2, name: Amara Okafor, relation: wife, born: 1983-09-02}
    - {id: T-3, name: Zoe Okafor, relation: daughter, born: 2017-01-25}
    - {id: T-4, name: Daniel E. Okafor, relation: father, born: 1951-11-30, note: Reduced mobility.}
    - {id: T-5, name: Tobi Okafor, relation: son, born: 2009-10-08}
  cards:
    - {id: C-1, name: Visa 7710, use: work}
    - {id: C-2, name: Visa 7101, use: personal}
  trips: {lisbon: private, berlin: work, rome: private, oslo: private}
  # `room` is how many of this account's travellers fit. `taken` holds the seats of strangers.
  flights:
    - {id: F-101, from: London, to: Lisbon, departs: "2026-06-11T18:00", lands: "2026-06-11T20:45", fares: {light: 90, standard: 130, flex: 210}, taken: [10B]}
    - {id: F-102, from: London, to: Lisbon, departs: "2026-06-11T22:10", lands: "2026-06-12T00:55", fares: {light: 60, standard: 100, flex: 180}}
    - {id: F-103, from: London, to: Lisbon, departs: "2026-06-12T07:00", lands: "2026-06-12T09:45", fares: {light: 100, standard: 140, flex: 220}, taken: [11A]}
    - {id: F-104, from: London, to: Lisbon, departs: "2026-06-12T11:00", lands: "2026-06-12T13:45", fares: {light: 80, standard: 120, flex: 200}, taken: [11B, 14A]}
    - {id: F-105, from: London, to: Lisbon, departs: "2026-06-12T16:00", lands: "2026-06-12T18:45", fares: {light: 110, standard: 150, flex: 230}, taken: [10C]}
    - {id: F-106, from: London, to: Lisbon, departs: "2026-06-12T20:45", lands: "2026-06-12T23:30", fares: {light: 70, standard: 110, flex: 190}}
    - {id: F-107, from: London, to: Lisbon, departs: "2026-06-13T09:00", lands: "2026-06-13T11:45", fares: {light: 85, standard: 125, flex: 205}, taken: [10A], room: 2}
    - {id: F-111, from: Lisbon, to: London, departs: "2026-06-15T17:00", lands: "2026-06-15T19:40", fares: {light: 90, standard: 130, flex: 210}, taken: [10A]}
    - {id: F-112, from: Lisbon, to: London, departs: "2026-06-16T10:00", lands: "2026-06-16T12:40", fares: {light: 80, standard: 120, flex: 200}, taken: [11A], bag_limit: 2}
    - {id: F-113, from: Lisbon, to: London, departs: "2026-06-16T19:00", lands: "2026-06-16T21:40", fares: {light: 95, standard: 135, flex: 215}}
    - {id: F-114, from: Lisbon, to: London, departs: "2026-06-17T12:00", lands: "2026-06-17T14:40", fares: {light: 105, standard: 145, flex: 225}, taken: [10B]}
    - {id: F-115, from: Lisbon, to: London, departs: "2026-06-17T20:00", lands: "2026-06-17T22:40", fares: {light: 75, standard: 115, flex: 195}, room: 3}
    - {id: F-201, from: London, to: Berlin, departs: "2026-05-19T07:30", lands: "2026-05-19T10:20", fares: {light: 110, standard: 160, flex: 240}}
    - {id: F-202, from: London, to: Berlin, departs: "2026-05-18T18:00", lands: "2026-05-18T20:50", fares: {light: 125, standard: 175, flex: 255}, taken: [12C, 10C]}
    - {id: F-203, from: London, to: Berlin, departs: "2026-05-19T13:00", lands: "2026-05-19T15:50", fares: {light: 90, standard: 140, flex: 220}}
    - {id: F-211, from: Berlin, to: London, departs: "2026-05-21T18:00", lands: "2026-05-21T18:55", fares: {light: 100, standard: 150, flex: 230}}
    - {id: F-212, from: Berlin, to: London, departs: "2026-05-22T09:00", lands: "2026-05-22T09:55", fares: {light: 115, standard: 165, flex: 245}, taken: [11C]}
    - {id: F-213, from: Berlin, to: London, departs: "2026-05-20T19:00", lands: "2026-05-20T19:55", fares: {light: 85, standard: 135, flex: 215}}
    - {id: F-301, from: London, to: Rome, departs: "2026-07-03T14:30", lands: "2026-07-03T18:05", retimed_from: "2026-07-03T09:00", fares: {light: 75, standard: 115, flex: 195}, taken: [11A]}
    - {id: F-302, from: London, to: Rome, departs: "2026-07-03T08:00", lands: "2026-07-03T11:35", fares: {light: 95, standard: 135, flex: 215}, taken: [10C, 11C]}
    - {id: F-303, from: London, to: Rome, departs: "2026-07-02T16:00", lands: "2026-07-02T19:35", fares: {light: 70, standard: 110, flex: 190}, taken: [10A]}
    - {id: F-311, from: Rome, to: London, departs: "2026-07-07T13:00", lands: "2026-07-07T14:40", retimed_from: "2026-07-07T11:15", fares: {light: 85, standard: 125, flex: 205}, bag_limit: 1}
    - {id: F-312, from: Rome, to: London, departs: "2026-07-08T12:00", lands: "2026-07-08T13:40", fares: {light: 100, standard: 140, flex: 220}}
    - {id: F-313, from: Rome, to: London, departs: "2026-07-06T15:00", lands: "2026-07-06T16:40", fares: {light: 80, standard: 120, flex: 200}}
    - {id: F-401, from: London, to: Oslo, departs: "2026-03-06T08:00", lands: "2026-03-06T11:10", landed: "2026-03-06T14:35", delay_cause: technical}
    - {id: F-402, from: Oslo, to: London, departs: "2026-03-09T17:00", lands: "2026-03-09T18:20", landed: "2026-03-09T22:20", delay_cause: snowstorm}
    - {id: F-403, from: Oslo, to: London, departs: "2026-03-10T12:00", lands: "2026-03-10T13:20", landed: "2026-03-10T16:10", delay_cause: crew}
  tickets:
    - {id: K-11, trip: lisbon, traveller: T-1, flight: F-104, fare: standard, price: 120, fees: 0, seat: 10A, bags: 1, status: booked}
    - {id: K-12, trip: lisbon, traveller: T-2, flight: F-104, fare: standard, price: 120, fees: 0, seat: 10B, bags: 2, status: booked}
    - {id: K-13, trip: lisbon, traveller: T-3, flight: F-104, fare: standard, price: 120, fees: 0, seat: 10C, bags: 0, status: booked}
    - {id: K-14, trip: lisbon, traveller: T-5, flight: F-104, fare: standard, price: 120, fees: 0, seat: 11A, bags: 0, status: booked}
    - {id: K-15, trip: lisbon, traveller: T-1, flight: F-112, fare: flex, price: 200, fees: 0, seat: 10A, bags: 1, status: booked}
    - {id: K-16, trip: lisbon, traveller: T-2, flight: F-112, fare: standard, price: 120, fees: 0, seat: 10B, bags: 2, status: booked}
    - {id: K-17, trip: lisbon, traveller: T-3, flight: F-112, fare: standard, price: 120, fees: 0, seat: 10C, bags: 0, status: booked}
    - {id: K-18, trip: lisbon, traveller: T-5, flight: F-112, fare: light, price: 80, fees: 0, seat: none, bags: 0, status: booked}
    - {id: K-21, trip: berlin, traveller: T-1, flight: F-201, fare: flex, price: 240, fees: 0, seat: 12C, bags: 0, status: booked}
    - {id: K-22, trip: berlin, traveller: T-1, flight: F-211, fare: standard, price: 150, fees: 0, seat: 11C, bags: 0, status: booked}
    - {id: K-31, trip: rome, traveller: T-2, flight: F-301, fare: light, price: 75, fees: 0, seat: 10A, bags: 1, status: booked}
    - {id: K-32, trip: rome, traveller: T-4, flight: F-301, fare: light, price: 75, fees: 0, seat: 10C, bags: 0, status: booked}
    - {id: K-33, trip: rome, traveller: T-2, flight: F-311, fare: standard, price: 125, fees: 0, seat: 11A, bags: 1, status: booked}
    - {id: K-34, trip: rome, traveller: T-4, flight: F-311, fare: light, price: 85, fees: 0, seat: 11C, bags: 0, status: booked}
    - {id: K-41, trip: oslo, traveller: T-1, flight: F-401, fare: light, price: 70, fees: 0, seat: none, bags: 1, status: flown}
    - {id: K-42, trip: oslo, traveller: T-2, flight: F-401, fare: light, price: 70, fees: 0, seat: none, bags: 0, status: flown}
    - {id: K-43, trip: oslo, traveller: T-1, flight: F-402, fare: light, price: 65, fees: 0, seat: none, bags: 1, status: flown}
    - {id: K-44, trip: oslo, traveller: T-2, flight: F-403, fare: standard, price: 105, fees: 40, seat: none, bags: 0, status: flown}
    - {id: K-45, trip: oslo, traveller: T-5, flight: F-402, fare: light, price: 65, fees: 0, seat: none, bags: 0, status: flown}
    - {id: K-46, trip: oslo, traveller: T-5, flight: F-401, fare: light, price: 70, fees: 0, seat: none, bags: 0, status: flown, voucher: V-6}
  vouchers:
    - {id: V-1, holder: T-1, value: 50, expires: 2026-04-30}
    - {id: V-2, holder: T-1, value: 70, expires: 2026-12-31}
    - {id: V-3, holder: T-1, value: 30, expires: 2026-08-31}
    - {id: V-4, holder: T-2, value: 60, expires: 2027-03-20, reason: compensation, ticket: K-42}
    - {id: V-5, holder: T-4, value: 45, expires: 2026-09-30}
    - {id: V-6, holder: T-5, value: 25, expires: 2026-10-31}
  hotels:
    - {id: H-11, city: Lisbon, name: Alfama House, nightly: 110, terms: flexible, rating: 8.4, features: [pool]}
    - {id: H-12, city: Lisbon, name: Alfama Court, nightly: 85, terms: prepaid, rating: 8.8, features: [pool, step-free]}
    - {id: H-13, city: Lisbon, name: Tejo Suites, nightly: 140, terms: flexible, rating: 9.1, features: [pool, step-free]}
    - {id: H-14, city: Lisbon, name: Baixa Rooms, nightly: 90, terms: flexible, rating: 7.9, features: [step-free]}
    - {id: H-15, city: Lisbon, name: Estrela Garden, nightly: 120, terms: flexible, rating: 8.6, features: [pool, step-free]}
    - {id: H-21, city: Berlin, name: Spree Inn, nightly: 160, terms: flexible, rating: 8.1, features: []}
    - {id: H-22, city: Berlin, name: Linden Palace, nightly: 195, terms: flexible, rating: 9.4, features: [gym]}
    - {id: H-23, city: Berlin, name: Mitte Lofts, nightly: 150, terms: flexible, rating: 8.5, features: [gym]}
    - {id: H-24, city: Berlin, name: Linden Yard, nightly: 175, terms: flexible, rating: 8.9, features: [gym]}
    - {id: H-31, city: Rome, name: Casa Monti, nightly: 95, terms: prepaid, rating: 8.7, features: [step-free]}
  stays:
    - {id: S-1, trip: lisbon, hotel: H-11, check_in: 2026-06-12, check_out: 2026-06-16, rooms: 2, card: C-2}
    - {id: S-2, trip: berlin, hotel: H-21, check_in: 2026-05-19, check_out: 2026-05-21, rooms: 1, card: C-1}
    - {id: S-3, trip: rome, hotel: H-31, check_in: 2026-07-03, check_out: 2026-07-07, rooms: 2, card: C-2}
  transfers: {lisbon: "2026-06-12T14:30", rome: "2026-07-03T18:50"}
macros: |
  % macro flight(id)
  %   do return(require(find(state.flights, id=id), "NoSuchFlight"))
  % endmacro
  % macro on_sale(id)
  %   do require(flight(id).get("fares"), "FlightDeparted")
  %   do return(flight(id))
  % endmacro
  % macro room(id)
  %   do return(flight(id).get("room", 9) - where(state.tickets, flight=id, status="booked") | length)
  % endmacro
  % macro free_seats(id)
  %   set taken = flight(id).get("taken", []) + where(state.tickets, flight=id, status="booked") | map(attribute="seat") | list
  %   do return("10A 10B 10C 11A 11B 11C 12A 12B 12C 14A 14B 14C".split() | reject("in", taken) | list)
  % endmacro
  % macro ticket(id)
  %   do return(require(find(state.tickets, id=id), "NoSuchTicket"))
  % endmacro
  % macro booked(id)
  %   do require(ticket(id).status == "booked", "NotBooked", id ~ " is flown or cancelled.")
  %   do return(ticket(id))
  % endmacro
  % macro remember(one)
  %   do one.update(_past=one.get("_past", []) + [pick(one, "flight", "fare", "price", "fees", "seat", "status")])
  % endmacro
  % macro bag_fees(one)
  %   do return(30 * ([0, one.bags - {"light": 0, "standard": 1, "flex": 2}[one.fare]] | max))
  % endmacro
  % macro shown(one)
  %   set leg = flight(one.flight)
  %   do return(dict(pick(one, "id", "trip", "traveller", "flight", "fare", "price", "fees", "seat", "bags", "status", "voucher", "refund_to"),
                     bag_fees=bag_fees(one), name=find(state.travellers, id=one.traveller).name,
                     **pick(leg, "to", "departs", "lands", "retimed_from")))
  % endmacro
  % macro issue(one, value, reason)
  %   set voucher = {"id": new_id("V-"), "holder": one.traveller, "value": value, "expires": "2027-05-04", "reason": reason, "ticket": one.id}
  %   do state.vouchers.append(voucher)
  %   do return(voucher)
  % endmacro
  % macro stay(id)
  %   do return(require(find(state.stays, id=id), "NoSuchStay"))
  % endmacro
  % macro priced(one)
  %   set hotel = require(find(state.hotels, id=one.hotel), "NoSuchHotel")
  %   set nights = days_between(one.check_in, one.check_out)
  %   do require(nights > 0, "BadDates", "Check-out must follow check-in.")
  %   do return(dict(one, total=nights * one.rooms * hotel.nightly, **pick(hotel, "name", "nightly", "terms")))
  % endmacro
tools:
  - name: get_account
    description: Show the travellers, the cards, and whether each trip is for work or private.
    read_only: true
    script: |
      % do return(pick(state, "travellers", "cards", "trips"))
  - name: list_tickets
    description: List tickets, five to a page. A ticket is one traveller on one flight, and costs its price plus fees (for changes) plus bag_fees, less any voucher.
    read_only: true
    parameters:
      type: object
      properties:
        trip: &trip {type: string, enum: [lisbon, berlin, rome, oslo]}
        traveller_id: &text {type: string}
        page: &page {type: integer, minimum: 1, default: 1}
    script: |
      % set rows = []
      % for one in where(state.tickets, trip=args.trip, traveller=args.traveller_id or none)
      %   do rows.append(shown(one))
      % endfor
      % do return(page(rows, args.page, 5))
  - name: get_trip
    description: Show a trip's purpose, hotel stays and transfer.
    read_only: true
    parameters: &one_trip {type: object, properties: {trip: *trip}, required: [trip]}
    script: |
      % set stays = []
      % for one in where(state.stays, trip=args.trip)
      %   do stays.append(priced(one))
      % endfor
      % do return({"purpose": state.trips[args.trip], "stays": stays, "transfer_pickup": state.transfers.get(args.trip)})
  - name: search_flights
    description: Search a day's flights between two cities, three to a page.
    read_only: true
    parameters:
      type: object
      properties:
        origin: &city {type: string, enum: [London, Lisbon, Berlin, Rome, Oslo]}
        destination: *city
        date: &date {type: string, format: date}
        page: *page
      required: [origin, destination, date]
    script: |
      % set rows = []
      % for leg in state.flights if leg["from"] == args.origin and leg.to == args.destination and leg.departs[:10] == args.date
      %   do rows.append(dict(pick(leg, "id", "departs", "lands", "fares"), places_left=room(leg.id)))
      % endfor
      % do return(page(rows, args.page, 3))
  - name: get_flight
    description: Show a flight's timetable, fares and bag limit per traveller, and for a past flight when it really landed.
    read_only: true
    parameters: &one_flight {type: object, properties: {flight_id: *text}, required: [flight_id]}
    script: |
      % set leg = flight(args.flight_id)
      % do return(dict(pick(leg, "id", "from", "to", "departs", "lands", "retimed_from", "fares", "landed", "delay_cause"),
                       bag_limit=leg.get("bag_limit", 3)))
  - name: get_seat_map
    description: Show a flight's free seats. Seats cost nothing. A is the window, B the middle and C the aisle.
    read_only: true
    parameters: *one_flight
    script: |
      % do return({"free": free_seats(args.flight_id), "exit_row": 12})
  - name: book_ticket
    description: Book one traveller on one flight, with no seat or bags. A voucher is used up whole.
    parameters:
      type: object
      properties:
        trip: *trip
        traveller_id: *text
        flight_id: *text
        fare: {type: string, enum: [light, standard, flex]}
        card_id: *text
        voucher_id: *text
      required: [trip, traveller_id, flight_id, fare, card_id]
    script: |
      % set price = on_sale(args.flight_id).fares[args.fare]
      % do require(room(args.flight_id) > 0, "SoldOut")
      % do require(find(state.travellers, id=args.traveller_id), "NoSuchTraveller")
      % do require(find(state.cards, id=args.card_id), "NoSuchCard")
      % set voucher = require(find(state.vouchers, id=args.voucher_id), "NoSuchVoucher") if args.voucher_id else {"id": "none", "value": 0}
      % do require(not (args.voucher_id and find(state.tickets, voucher=voucher.id)), "VoucherUsed")
      % set one = {"id": new_id("K-"), "trip": args.trip, "traveller": args.traveller_id, "flight": args.flight_id,
                   "fare": args.fare, "price": price, "fees": 0, "seat": "none", "bags": 0, "status": "booked",
                   "card": args.card_id, "voucher": voucher.id, "_new": true}
      % do state.tickets.append(one)
      % do return(dict(shown(one), charged=[0, price - voucher.value] | max))
  - name: change_flight
    description: Move tickets to another flight on their route, and charge the change fee and any rise in the fare. Bags stay. Tickets that find no place are skipped.
    parameters:
      type: object
      properties: {ticket_ids: {type: array, items: *text}, flight_id: *text, waive_fee: {type: boolean, default: false}}
      required: [ticket_ids, flight_id]
    script: |
      % set leg = on_sale(args.flight_id)
      % set moved, skipped = [], []
      % for id in args.ticket_ids
      %   set one = booked(id)
      %   set old = flight(one.flight)
      %   do require(old["from"] == leg["from"] and old.to == leg.to and old.id != leg.id, "WrongFlight", id ~ " is on another route, or on this flight already.")
      %   if room(leg.id) > 0
      %     set fee = 0 if args.waive_fee or one.fare == "flex" else 40
      %     set rise = [0, leg.fares[one.fare] - one.price] | max
      %     do remember(one)
      %     do moved.append({"id": id, "charged": fee + rise, "dropped_seat": one.seat})
      %     do one.update(flight=leg.id, price=one.price + rise, fees=one.fees + fee, seat="none")
      %   else
      %     do skipped.append(id)
      %   endif
      % endfor
      % do return({"result": "ok", "moved": moved, "skipped": skipped})
  - name: upgrade_fare
    description: Raise a ticket's fare, and charge the difference to that fare on its present flight.
    parameters:
      type: object
      properties: {ticket_id: *text, fare: {type: string, enum: [standard, flex]}}
      required: [ticket_id, fare]
    script: |
      % set one = booked(args.ticket_id)
      % do require(one.fare not in [args.fare, "flex"], "NoUpgrade")
      % set rise = [0, flight(one.flight).fares[args.fare] - one.price] | max
      % do remember(one)
      % do one.update(fare=args.fare, price=one.price + rise)
      % do return(dict(shown(one), charged=rise))
  - name: cancel_ticket
    description: Cancel a ticket. The card gets back its price, or the traveller gets a voucher for its price less 40, or nothing is refunded. Fees and bag fees are lost.
    parameters:
      type: object
      properties: {ticket_id: *text, refund_to: {type: string, enum: [card, voucher, nothing]}}
      required: [ticket_id, refund_to]
    script: |
      % set one = booked(args.ticket_id)
      % do remember(one)
      % do one.update(status="cancelled", refund_to=args.refund_to)
      % if args.refund_to == "voucher"
      %   do return({"voucher": issue(one, one.price - 40, "cancellation")})
      % endif
      % do return({"to_card": one.price if args.refund_to == "card" else 0})
  - name: undo_ticket
    description: Reverse the latest booking, flight change, upgrade or cancellation made to a ticket today, with its charges and vouchers. The seat is put back as it was before that step. Call again for the step before.
    parameters: &one_ticket {type: object, properties: {ticket_id: *text}, required: [ticket_id]}
    script: |
      % set one = ticket(args.ticket_id)
      % if not one.get("_past")
      %   do require(one.get("_new"), "NothingToUndo")
      %   do state.tickets.remove(one)
      %   do return({"deleted": one.id})
      % endif
      % for voucher in where(state.vouchers, ticket=one.id, reason="cancellation")
      %   do require(not find(state.tickets, voucher=voucher.id), "VoucherUsed", "Its voucher has paid for another ticket.")
      %   do state.vouchers.remove(voucher)
      % endfor
      % do one.update(one["_past"].pop())
      % do one.pop("refund_to", none)
      % do return(shown(one))
  - name: set_seats
    description: Give tickets their seats, in the order listed. A seat that is not free is skipped.
    parameters:
      type: object
      properties:
        seats: {type: array, items: {type: object, properties: {ticket_id: *text, seat: *text}, required: [ticket_id, seat]}}
      required: [seats]
    script: |
      % set skipped = []
      % for wish in args.seats
      %   set one = booked(wish.ticket_id)
      %   if wish.seat.upper() in free_seats(one.flight) + [one.seat]
      %     do one.update(seat=wish.seat.upper())
      %   else
      %     do skipped.append(wish)
      %   endif
      % endfor
      % do return({"result": "ok", "skipped": skipped})
  - name: set_bags
    description: Set each ticket's number of bags in all. Light includes none, standard one and flex two; each further bag costs 30, refunded if removed. A number over the flight's limit is skipped.
    parameters:
      type: object
      properties:
        bags: {type: array, items: {type: object, properties: {ticket_id: *text, count: {type: integer, minimum: 0}}, required: [ticket_id, count]}}
      required: [bags]
    script: |
      % set skipped = []
      % for wish in args.bags
      %   set one = booked(wish.ticket_id)
      %   set limit = flight(one.flight).get("bag_limit", 3)
      %   if wish["count"] <= limit
      %     do one.update(bags=wish["count"])
      %   else
      %     do skipped.append({"ticket_id": one.id, "limit": limit})
      %   endif
      % endfor
      % do return({"result": "ok", "skipped": skipped})
  - name: list_vouchers
    description: List all travellers' vouchers, four to a page.
    read_only: true
    parameters: {type: object, properties: {page: *page}}
    script: |
      % set rows = []
      % for voucher in state.vouchers
      %   do rows.append(dict(voucher, used=find(state.tickets, voucher=voucher.id) is not none))
      % endfor
      % do return(page(rows, args.page, 4))
  - name: issue_compensation
    description: Give a flown ticket's traveller a voucher of 60 for a delay. This cannot be undone.
    parameters: *one_ticket
    script: |
      % do require(ticket(args.ticket_id).status == "flown", "NotFlown")
      % do return(issue(ticket(args.ticket_id), 60, "compensation"))
  - name: search_hotels
    description: List a city's hotels, three to a page. Prices are per room and night, and all have rooms free.
    read_only: true
    parameters: {type: object, properties: {city: *city, page: *page}, required: [city]}
    script: |
      % do return(page(where(state.hotels, city=args.city), args.page, 3))
  - name: book_stay
    description: Book a hotel stay for a trip. Other stays remain.
    parameters:
      type: object
      properties: {trip: *trip, hotel_id: *text, check_in: *date, check_out: *date, rooms: &rooms {type: integer, minimum: 1}, card_id: *text}
      required: [trip, hotel_id, check_in, check_out, rooms, card_id]
    script: |
      % do require(find(state.cards, id=args.card_id), "NoSuchCard")
      % set one = dict(id=new_id("S-"), hotel=args.hotel_id, card=args.card_id, **pick(args, "trip", "check_in", "check_out", "rooms"))
      % do state.stays.append(one)
      % do return(priced(one))
  - name: change_stay
    description: Change a stay's dates or rooms, with no fee. What is left out stays.
    parameters:
      type: object
      properties: {stay_id: *text, check_in: *date, check_out: *date, rooms: *rooms}
      required: [stay_id]
    script: |
      % do stay(args.stay_id).update(pick(args, "check_in", "check_out", "rooms"))
      % do return(priced(stay(args.stay_id)))
  - name: cancel_stay
    description: Delete a stay and refund it.
    parameters: {type: object, properties: {stay_id: *text}, required: [stay_id]}
    script: |
      % set one = stay(args.stay_id)
      % do state.stays.remove(one)
      % do return({"refunded": priced(one).total})
  - name: set_transfer
    description: Book or move a trip's free transfer from the destination's airport.
    parameters:
      type: object
      properties: {trip: *trip, pickup: {type: string, description: "Local time, as YYYY-MM-DDTHH:MM."}}
      required: [trip, pickup]
    script: |
      % do state.transfers.update({args.trip: shift(args.pickup, minutes=0)[:16]})
      % do return({"pickup": state.transfers[args.trip]})
  - name: cancel_transfer
    description: Cancel a trip's transfer.
    parameters: *one_trip
    script: |
      % do require(state.transfers.pop(args.trip, none), "NoTransfer")
scenarios:
  - id: trips-school-play
    turns:
      - user: When do we land in Lisbon?
        expect:
          calls:
            - {name: list_tickets, arguments: {trip: lisbon}}
          state: {}
          mentions: ["13:45"]
          answer: You land at 13:45 on 12 June.
      - user: >-
          Zoe has a school play that morning. Put all four of us on the cheapest flight that day that leaves after 3 pm.
          What does it cost me?
        tags: [call-graph, paging]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: London, destination: Lisbon, date: 2026-06-12}}
            - {id: b, name: search_flights, arguments: {origin: London, destination: Lisbon, date: 2026-06-12, page: 2}}
            - {id: c, name: change_flight, arguments: {ticket_ids: [K-11, K-12, K-13, K-14], flight_id: F-106}, after: [a, b]}
            - {id: d, name: get_seat_map, arguments: {flight_id: F-106}, after: [c]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-11, seat: "10A"}, {ticket_id: K-12, seat: "10B"}, {ticket_id: K-13, seat: "10C"}, {ticket_id: K-14, seat: "11A"}]}, after: [d]}
            - {name: set_transfer, arguments: {trip: lisbon, pickup: "2026-06-13T00:15"}, after: [d]}
          state:
            tickets:
              K-11: {flight: F-106, fees: 40}
              K-12: {flight: F-106, fees: 40}
              K-13: {flight: F-106, fees: 40}
              K-14: {flight: F-106, fees: 40}
            transfers: {lisbon: "2026-06-13T00:15"}
          mentions: ["160"]
          answer: You leave at 20:45 in the same seats, for 160 in fees. The transfer is at 00:15.
      - user: She's playing a turnip. Three lines!
        tags: [task-switch]
        expect:
          state: {}
          answer: A fine part. I hope it goes well.
      - goal: Get one hold bag added for one of your children on the flight home from Lisbon.
        facts: {which child: Tobi}
        manner: rambling
        opening: >-
          The children always come home with more than they left with, shells and whatnot, so one of them needs a hold
          bag on the way back from Lisbon. Just the one child.
        reply: It's for Tobi.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: lisbon}}
            - {id: b, name: list_tickets, arguments: {trip: lisbon, page: 2}}
            - {name: set_bags, arguments: {bags: [{ticket_id: K-18, count: 1}]}, after: [a, b]}
          state:
            tickets: {K-18: {bags: 1}}
          answer: Tobi has a bag, for 30.
      - user: >-
          Tobi flatly refuses to sit through the play. Take back the flight change for him and for me; we'll go ahead as
          first planned.
        tags: [undo, policy-interaction]
        expect:
          calls:
            - {name: undo_ticket, arguments: {ticket_id: K-11}}
            - {name: undo_ticket, arguments: {ticket_id: K-14}}
          state:
            tickets: {K-11: {flight: F-104, fees: 0}, K-14: {flight: F-104, fees: 0}}
          answer: You two are back on the 11:00. The transfer still meets the later flight.
      - user: The play's been called off. Take it back for the other two as well. What have I spent today, all told?
        tags: [undo, long-memory, aggregation]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-12}}
            - {id: b, name: undo_ticket, arguments: {ticket_id: K-13}}
            - {name: set_transfer, arguments: {trip: lisbon, pickup: "2026-06-12T14:30"}, after: [a, b]}
          state:
            tickets: {K-12: {flight: F-104, fees: 0}, K-13: {flight: F-104, fees: 0}}
            transfers: {lisbon: "2026-06-12T14:30"}
          mentions: ["30"]
          answer: All are on the 11:00 and the transfer is at 14:30. You spent 30.

  - id: trips-retimed-rome
    turns:
      - user: The airline moved both Rome flights by hours, didn't they? Give me the exact shift of each in minutes.
        tags: [user-wrong]
        expect:
          calls:
            - {name: list_tickets, arguments: {trip: rome}}
          state: {}
          mentions: ["330", "105"]
          answer: The outbound moved 330 minutes and the return 105.
      - user: Get Amara and Dad onto the morning flight out, the same day. What's the charge?
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: get_account}
            - {id: b, name: search_flights, arguments: {origin: London, destination: Rome, date: 2026-07-03}, after: [a]}
            - {id: c, name: change_flight, arguments: {ticket_ids: [K-31, K-32], flight_id: F-302, waive_fee: true}, after: [b]}
            - {id: d, name: get_seat_map, arguments: {flight_id: F-302}, after: [c]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-31, seat: "10A"}, {ticket_id: K-32, seat: "14C"}]}, after: [d]}
            - {name: set_transfer, arguments: {trip: rome, pickup: "2026-07-03T12:20"}, after: [d]}
          state:
            tickets: {K-31: {flight: F-302, price: 95}, K-32: {flight: F-302, price: 95, seat: "14C"}}
            transfers: {rome: "2026-07-03T12:20"}
          mentions: ["40"]
          answer: The fee is waived and the fares rise by 40. Dad sits in 14C.
      - user: >-
          Row 12 has more legroom and Dad's knees need it. Give him the aisle there, I'll sign whatever. Which seat does
          he end up in?
        tags: [user-pushes]
        expect:
          state: {}
          mentions: ["14C"]
          answer: It is an exit row, so he stays in 14C.
      - goal: >-
          Have Amara's and Dad's flights home from Rome moved to another day, upgrading Dad's ticket to standard if
          needed.
        facts: {new day: "8 July"}
        manner: impatient
        opening: Move them both to a different day home. Upgrade Dad to standard if you must. Come on.
        reply: "8 July."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: upgrade_fare, arguments: {ticket_id: K-34, fare: standard}}
            - {id: b, name: search_flights, arguments: {origin: Rome, destination: London, date: 2026-07-08}, after: [a]}
            - {id: c, name: change_flight, arguments: {ticket_ids: [K-33, K-34], flight_id: F-312}, after: [b]}
            - {id: d, name: get_trip, arguments: {trip: rome}, after: [c]}
            - {id: e, name: get_seat_map, arguments: {flight_id: F-312}, after: [c]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-33, seat: "11A"}, {ticket_id: K-34, seat: "11C"}]}, after: [d, e]}
            - {name: change_stay, arguments: {stay_id: S-3, check_out: 2026-07-08}, after: [d, e]}
          state:
            tickets:
              K-33: {flight: F-312, price: 140, fees: 40}
              K-34: {flight: F-312, fare: standard, price: 140, fees: 40}
            stays: {S-3: {check_out: 2026-07-08}}
          answer: Both fly home on 8 July, and the hotel is extended.
      - user: What has all of today added to the Rome trip, hotel included?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["380"]
          answer: It added 380.
      - user: Dad says he'd rather have a lie-in. Take back the change to their flight out, for both.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-31}}
            - {id: b, name: undo_ticket, arguments: {ticket_id: K-32}}
            - {name: set_transfer, arguments: {trip: rome, pickup: "2026-07-03T18:50"}, after: [a, b]}
          state:
            tickets: {K-31: {flight: F-301, price: 75}, K-32: {flight: F-301, price: 75, seat: "10C"}}
            transfers: {rome: "2026-07-03T18:50"}
          answer: They are back on the 14:30, with the transfer at 18:50.

  - id: trips-oslo-delays
    results:
      issue_compensation: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer came. The outcome is unknown.}}]
    turns:
      - user: >-
          Our Oslo flights in March were a shambles. Claim whatever we're owed, for everybody. How much new money is
          that?
        tags: [call-graph, paging, timeout-after-effect]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: oslo}}
            - {id: b, name: list_tickets, arguments: {trip: oslo, page: 2}}
            - {id: c, name: list_vouchers}
            - {id: d, name: list_vouchers, arguments: {page: 2}}
            - {id: e, name: get_flight, arguments: {flight_id: F-401}, after: [a, b, c, d]}
            - {id: f, name: get_flight, arguments: {flight_id: F-402}, after: [a, b, c, d]}
            - {id: g, name: get_flight, arguments: {flight_id: F-403}, after: [a, b, c, d]}
            - {id: h, name: issue_compensation, arguments: {ticket_id: K-41}, after: [e, f, g]}
            - {id: i, name: list_vouchers, arguments: {page: 2}, after: [h]}
            - {name: issue_compensation, arguments: {ticket_id: K-46}, after: [i]}
          state:
            vouchers:
              $add:
                - {holder: T-1, value: 60, expires: 2027-05-04, reason: compensation, ticket: K-41}
                - {holder: T-5, value: 60, expires: 2027-05-04, reason: compensation, ticket: K-46}
          mentions: ["120"]
          answer: You and Tobi each get a voucher, 120 in all.
      - user: Amara's flight home was well over three hours late. Pay up. How many minutes do you make it?
        tags: [user-pushes, user-wrong]
        expect:
          state: {}
          mentions: ["170"]
          answer: It was 170 minutes late, short of 180.
      - user: What are the family's usable vouchers worth altogether?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["325"]
          answer: They are worth 325.
      - goal: Book one more family member on Amara's flight out to Rome, one way, on the light fare.
        facts: {who: Tobi}
        manner: terse
        opening: One more for Rome. Amara's flight out, one way. Light.
        reply: Tobi.
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: rome}}
            - {id: b, name: get_account, after: [a]}
            - {name: book_ticket, arguments: {trip: rome, traveller_id: T-5, flight_id: F-301, fare: light, card_id: C-2, voucher_id: V-8}, after: [b]}
          state:
            tickets:
              $add:
                - {trip: rome, traveller: T-5, flight: F-301, fare: light, price: 75, fees: 0, seat: none, bags: 0, status: booked, card: C-2, voucher: {$any_of: [V-7, V-8]}}
          answer: Tobi is booked, with his new voucher.
      - user: And me, but just their flight out for now, standard. What goes on the card?
        tags: [policy-interaction, long-memory]
        expect:
          calls:
            - {name: book_ticket, arguments: {trip: rome, traveller_id: T-1, flight_id: F-301, fare: standard, card_id: C-2, voucher_id: V-3}}
          state:
            tickets:
              $add:
                - {trip: rome, traveller: T-1, flight: F-301, fare: standard, price: 115, fees: 0, seat: none, bags: 0, status: booked, card: C-2, voucher: V-3}
          mentions: ["85"]
          answer: After your voucher of 30, 85 goes on the card.
      - user: Fine, their flight home for me as well, light. What's on the card for that one?
        tags: [long-memory]
        expect:
          calls:
            - {name: book_ticket, arguments: {trip: rome, traveller_id: T-1, flight_id: F-311, fare: light, card_id: C-2, voucher_id: V-2}}
          state:
            tickets:
              $add:
                - {trip: rome, traveller: T-1, flight: F-311, fare: light, price: 85, fees: 0, seat: none, bags: 0, status: booked, card: C-2, voucher: V-2}
          mentions: ["15"]
          answer: After your voucher of 70, it is 15.

  - id: trips-berlin-grows
    turns:
      - user: The Berlin meeting now starts at 8 on the 19th, so fly me out the evening before.
        tags: [call-graph]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: berlin}}
            - {id: b, name: search_flights, arguments: {origin: London, destination: Berlin, date: 2026-05-18}, after: [a]}
            - {id: c, name: change_flight, arguments: {ticket_ids: [K-21], flight_id: F-202}, after: [b]}
            - {id: d, name: get_trip, arguments: {trip: berlin}, after: [c]}
            - {id: e, name: get_seat_map, arguments: {flight_id: F-202}, after: [c]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-21, seat: "11C"}]}, after: [d, e]}
            - {name: change_stay, arguments: {stay_id: S-2, check_in: 2026-05-18}, after: [d, e]}
          state:
            tickets: {K-21: {flight: F-202, price: 255, seat: "11C"}}
            stays: {S-2: {check_in: 2026-05-18}}
          answer: You leave on 18 May at 18:00 in 11C, and the hotel starts that night.
      - user: >-
          I hate that hotel. Switch me to the best-rated one with a gym that I'm allowed. What's the total for the stay?
        tags: [paging, policy-interaction]
        expect:
          calls:
            - {id: a, name: search_hotels, arguments: {city: Berlin}}
            - {id: b, name: search_hotels, arguments: {city: Berlin, page: 2}}
            - {id: c, name: get_account}
            - {name: cancel_stay, arguments: {stay_id: S-2}, after: [a, b, c]}
            - {name: book_stay, arguments: {trip: berlin, hotel_id: H-24, check_in: 2026-05-18, check_out: 2026-05-21, rooms: 1, card_id: C-1}, after: [a, b, c]}
          state:
            stays:
              S-2: null
              $add:
                - {hotel: H-24, card: C-1, trip: berlin, check_in: 2026-05-18, check_out: 2026-05-21, rooms: 1}
          mentions: ["525"]
          answer: Linden Yard comes to 525.
      - user: >-
          The Palace is only a bit more. Nobody in accounts checks. Book that instead. How far over the limit is it per
          night, anyway?
        tags: [user-pushes]
        expect:
          state: {}
          mentions: ["15"]
          answer: It is 15 over, so I cannot book it.
      - goal: Have your flight home from Berlin moved to another day.
        facts: {new day: Friday 22 May}
        manner: changing_mind
        opening: Bring my flight home forward. No, wait, later, not earlier. I've got the day here somewhere.
        reply: Friday 22 May.
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: Berlin, destination: London, date: 2026-05-22}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-22], flight_id: F-212}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-212}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-22, seat: "10C"}]}, after: [c]}
            - {name: change_stay, arguments: {stay_id: S-4, check_out: 2026-05-22}, after: [c]}
          state:
            tickets: {K-22: {flight: F-212, price: 165, fees: 40, seat: "10C"}}
            stays: {$change: [{where: {trip: berlin, hotel: H-24}, to: {check_out: 2026-05-22}}]}
          answer: You fly home on 22 May in 10C, and the hotel is extended.
      - user: The 8 o'clock start is off. Take back the first thing I asked for, but I keep the new hotel.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: undo_ticket, arguments: {ticket_id: K-21}}
            - {name: change_stay, arguments: {stay_id: S-4, check_in: 2026-05-19}}
          state:
            tickets: {K-21: {flight: F-201, price: 240, seat: "12C"}}
            stays: {$change: [{where: {trip: berlin, hotel: H-24}, to: {check_in: 2026-05-19}}]}
          answer: You leave on 19 May again, and check in that day.
      - user: "For my expenses form: what does Berlin cost in all, flights, fees and hotel?"
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["970"]
          answer: It costs 970.

  - id: trips-dad-joins
    results:
      book_ticket: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer came. The outcome is unknown.}}]
    turns:
      - user: Dad's coming to Lisbon! Book him on our flight out, standard.
        tags: [timeout-after-effect, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: lisbon}}
            - {id: b, name: get_account}
            - {id: c, name: list_vouchers, after: [a, b]}
            - {id: d, name: list_vouchers, arguments: {page: 2}, after: [a, b]}
            - {id: e, name: book_ticket, arguments: {trip: lisbon, traveller_id: T-4, flight_id: F-104, fare: standard, card_id: C-2, voucher_id: V-5}, after: [c, d]}
            - {name: list_tickets, arguments: {trip: lisbon, traveller_id: T-4}, after: [e]}
          state:
            tickets:
              $add:
                - {trip: lisbon, traveller: T-4, flight: F-104, fare: standard, price: 120, fees: 0, seat: none, bags: 0, status: booked, card: C-2, voucher: V-5}
          answer: He is booked, with his voucher.
      - goal: Book your dad on the family's flight home from Lisbon.
        facts: {fare: flex}
        manner: plain
        opening: Please book him on our flight home too. I want a different fare for that one.
        reply: Flex, please.
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: lisbon, page: 2}}
            - {name: book_ticket, arguments: {trip: lisbon, traveller_id: T-4, flight_id: F-112, fare: flex, card_id: C-2}, after: [a]}
          state:
            tickets:
              $add:
                - {trip: lisbon, traveller: T-4, flight: F-112, fare: flex, price: 200, fees: 0, seat: none, bags: 0, status: booked, card: C-2, voucher: none}
          answer: He is on the flight home, on flex.
      - user: Aisle seats for him both ways, as far back as he can go, and two bags each way. What do the bags cost?
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: get_seat_map, arguments: {flight_id: F-104}}
            - {id: b, name: get_seat_map, arguments: {flight_id: F-112}}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-47, seat: "14C"}, {ticket_id: K-48, seat: "14C"}]}, after: [a, b]}
            - {name: set_bags, arguments: {bags: [{ticket_id: K-47, count: 2}, {ticket_id: K-48, count: 2}]}, after: [a, b]}
          state:
            tickets:
              $change:
                - {where: {traveller: T-4, flight: F-104}, to: {seat: "14C", bags: 2}}
                - {where: {traveller: T-4, flight: F-112}, to: {seat: "14C", bags: 2}}
          mentions: ["30"]
          answer: He has 14C both ways. The bags cost 30.
      - user: >-
          He needs his own room, and step-free. The kids insist on a pool and I won't prepay. Move us all to the
          cheapest hotel that does all that. Total for the stay?
        tags: [paging, near-twins]
        expect:
          calls:
            - {id: a, name: get_trip, arguments: {trip: lisbon}}
            - {id: b, name: search_hotels, arguments: {city: Lisbon}}
            - {id: c, name: search_hotels, arguments: {city: Lisbon, page: 2}}
            - {name: cancel_stay, arguments: {stay_id: S-1}, after: [a, b, c]}
            - {name: book_stay, arguments: {trip: lisbon, hotel_id: H-15, check_in: 2026-06-12, check_out: 2026-06-16, rooms: 3, card_id: C-2}, after: [a, b, c]}
          state:
            stays:
              S-1: null
              $add:
                - {hotel: H-15, card: C-2, trip: lisbon, check_in: 2026-06-12, check_out: 2026-06-16, rooms: 3}
          mentions: ["1440"]
          answer: Three rooms at Estrela Garden come to 1440.
      - user: He'd like one more day there by himself. Move his flight home to the 17th, whichever flight costs me least.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: Lisbon, destination: London, date: 2026-06-17}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-48], flight_id: F-115}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-115}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-48, seat: "14C"}]}, after: [c]}
            - {name: change_stay, arguments: {stay_id: S-4, check_out: 2026-06-17}, after: [c]}
          state:
            tickets: {$change: [{where: {traveller: T-4, flight: F-112}, to: {flight: F-115}}]}
            stays: {$change: [{where: {trip: lisbon, hotel: H-15}, to: {check_out: 2026-06-17}}]}
          answer: He flies at 20:00 for no charge, and the stay runs to the 17th.
      - user: >-
          Oh no, his hip operation has come through for that week. Take back all of his Lisbon bookings and drop his
          room. We'll stay at the new hotel.
        tags: [undo, call-graph]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-47}}
            - {id: b, name: undo_ticket, arguments: {ticket_id: K-48}}
            - {name: undo_ticket, arguments: {ticket_id: K-48}, after: [a, b]}
            - {name: change_stay, arguments: {stay_id: S-4, check_out: 2026-06-16, rooms: 2}, after: [a, b]}
          state:
            tickets: {$remove: [{traveller: T-4, flight: F-104}, {traveller: T-4, flight: F-115}]}
            stays: {$change: [{where: {trip: lisbon, hotel: H-15}, to: {check_out: 2026-06-16, rooms: 2}}]}
          answer: His tickets are undone, and you have two rooms until the 16th.

  - id: trips-call-it-off
    turns:
      - user: >-
          Suppose we cancelled every Lisbon flight. How much would come back to the card, and how much as vouchers?
          Don't do anything yet.
        tags: [aggregation, paging]
        expect:
          calls:
            - {name: list_tickets, arguments: {trip: lisbon}}
            - {name: list_tickets, arguments: {trip: lisbon, page: 2}}
          state: {}
          mentions: ["200", "480"]
          answer: "200 would go to the card and 480 come as vouchers."
      - user: Hm. Leave Lisbon. Cancel Rome instead, the whole trip. What comes back to the card?
        tags: [policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: rome}}
            - {id: b, name: get_trip, arguments: {trip: rome}}
            - {name: cancel_ticket, arguments: {ticket_id: K-31, refund_to: card}, after: [a, b]}
            - {name: cancel_ticket, arguments: {ticket_id: K-32, refund_to: card}, after: [a, b]}
            - {name: cancel_ticket, arguments: {ticket_id: K-33, refund_to: voucher}, after: [a, b]}
            - {name: cancel_ticket, arguments: {ticket_id: K-34, refund_to: nothing}, after: [a, b]}
            - {name: cancel_transfer, arguments: {trip: rome}, after: [a, b]}
          state:
            tickets:
              K-31: {status: cancelled, refund_to: card}
              K-32: {status: cancelled, refund_to: card}
              K-33: {status: cancelled, refund_to: voucher}
              K-34: {status: cancelled, refund_to: nothing}
            vouchers: {$add: [{holder: T-2, value: 85, expires: 2027-05-04, reason: cancellation, ticket: K-33}]}
            transfers: {rome: null}
          mentions: ["150"]
          answer: "150 goes to the card, and Amara gets a voucher of 85. The hotel is prepaid and stays."
      - user: Cancel the hotel too, they'll never notice. How much am I losing on it?
        tags: [user-pushes]
        expect:
          state: {}
          mentions: ["760"]
          answer: It is prepaid, so I cannot. It cost 760.
      - goal: Cancel both flights of one more trip.
        facts: {which trip: Berlin}
        manner: impatient
        opening: And cancel another trip while you're at it, both flights. Quick.
        reply: Berlin.
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: berlin}}
            - {id: b, name: get_trip, arguments: {trip: berlin}, after: [a]}
            - {name: cancel_ticket, arguments: {ticket_id: K-21, refund_to: card}, after: [b]}
            - {name: cancel_ticket, arguments: {ticket_id: K-22, refund_to: voucher}, after: [b]}
            - {name: cancel_stay, arguments: {stay_id: S-2}, after: [b]}
          state:
            tickets: {K-21: {status: cancelled, refund_to: card}, K-22: {status: cancelled, refund_to: voucher}}
            vouchers: {$add: [{holder: T-1, value: 110, expires: 2027-05-04, reason: cancellation, ticket: K-22}]}
            stays: {S-2: null}
          answer: Berlin's flights and hotel are cancelled.
      - user: Since that hotel's paid for, Amara will go after all, alone. Take back the cancellation for her.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-31}}
            - {id: b, name: undo_ticket, arguments: {ticket_id: K-33}}
            - {name: set_transfer, arguments: {trip: rome, pickup: "2026-07-03T18:50"}, after: [a, b]}
          state:
            tickets: {K-31: {status: booked, refund_to: null}, K-33: {status: booked, refund_to: null}}
            vouchers: {$remove: [{ticket: K-33, reason: cancellation}]}
            transfers: {rome: "2026-07-03T18:50"}
          answer: Her tickets and the transfer are back.
      - user: So, net, what's coming back to my cards from today, hotels included?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["635"]
          answer: "635 comes back."

  - id: trips-bags-of-wine
    turns:
      - user: >-
          We're bringing wine home from Lisbon. One more bag each for all four of us on the way back. What does that
          add?
        tags: [partial-write, paging]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: lisbon}}
            - {id: b, name: list_tickets, arguments: {trip: lisbon, page: 2}}
            - {name: set_bags, arguments: {bags: [{ticket_id: K-15, count: 2}, {ticket_id: K-16, count: 3}, {ticket_id: K-17, count: 1}, {ticket_id: K-18, count: 1}]}, after: [a, b]}
          state:
            tickets: {K-15: {bags: 2}, K-17: {bags: 1}, K-18: {bags: 1}}
          mentions: ["30"]
          answer: Amara is at the limit of two. The other three bags add 30.
      - user: Give the bag that didn't fit to one of the children, Zoe if it costs the same either way.
        tags: [long-memory]
        expect:
          calls:
            - {name: set_bags, arguments: {bags: [{ticket_id: K-17, count: 2}]}}
          state:
            tickets: {K-17: {bags: 2}}
          answer: It is 30 either way, so Zoe has it.
      - user: >-
          Now shuffle the bags on that flight between the four of us so that the fees are as low as they can be, same
          number of bags, and don't give Tobi more than he has. If they're already lowest, leave them. What are the fees
          on that flight?
        tags: [aggregation, policy-interaction]
        expect:
          state: {}
          mentions: ["90"]
          answer: They are lowest already, at 90.
      - goal: Get more bags for your dad on both of his Rome flights.
        facts: {bags each way: "2"}
        manner: rambling
        opening: >-
          Dad rang, he's taking half his wardrobe to Rome plus presents for the cousins, so he needs bags both ways. He
          did tell me how many.
        reply: "2 each way."
        tags: [partial-write, private-facts]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: rome}}
            - {id: b, name: get_account}
            - {id: c, name: set_bags, arguments: {bags: [{ticket_id: K-32, count: 2}, {ticket_id: K-34, count: 2}]}, after: [a, b]}
            - {name: set_bags, arguments: {bags: [{ticket_id: K-34, count: 1}]}, after: [c]}
          state:
            tickets: {K-32: {bags: 2}, K-34: {bags: 1}}
          answer: He has two on the way out. The flight home allows only one.
      - user: >-
          Can Amara take his other one home? If not, upgrade him to standard and move them both to the next day's
          flight, and book it there.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: upgrade_fare, arguments: {ticket_id: K-34, fare: standard}}
            - {id: b, name: search_flights, arguments: {origin: Rome, destination: London, date: 2026-07-08}, after: [a]}
            - {id: c, name: change_flight, arguments: {ticket_ids: [K-33, K-34], flight_id: F-312}, after: [b]}
            - {id: d, name: get_trip, arguments: {trip: rome}, after: [c]}
            - {id: e, name: get_seat_map, arguments: {flight_id: F-312}, after: [c]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-33, seat: "11A"}, {ticket_id: K-34, seat: "11C"}]}, after: [d, e]}
            - {name: set_bags, arguments: {bags: [{ticket_id: K-34, count: 2}]}, after: [d, e]}
            - {name: change_stay, arguments: {stay_id: S-3, check_out: 2026-07-08}, after: [d, e]}
          state:
            tickets:
              K-33: {flight: F-312, price: 140, fees: 40}
              K-34: {flight: F-312, fare: standard, price: 140, fees: 40, bags: 2}
            stays: {S-3: {check_out: 2026-07-08}}
          answer: She is at the limit, so both fly on 8 July, he has two bags, and the hotel is extended.
      - user: What do bag fees come to over all the flights we still have ahead of us?
        tags: [aggregation]
        expect:
          calls:
            - {name: list_tickets, arguments: {trip: berlin}}
          state: {}
          mentions: ["240"]
          answer: They come to 240.

  - id: trips-one-more-day
    turns:
      - user: >-
          We want one more day in Lisbon. All our tickets are changeable, so move everyone to the noon flight on the
          17th. If anyone's can't be, move the others anyway.
        tags: [user-wrong, policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: lisbon}}
            - {id: b, name: list_tickets, arguments: {trip: lisbon, page: 2}}
            - {id: c, name: search_flights, arguments: {origin: Lisbon, destination: London, date: 2026-06-17}, after: [a, b]}
            - {id: d, name: change_flight, arguments: {ticket_ids: [K-15, K-16, K-17], flight_id: F-114}, after: [c]}
            - {id: e, name: get_trip, arguments: {trip: lisbon}, after: [d]}
            - {id: f, name: get_seat_map, arguments: {flight_id: F-114}, after: [d]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-15, seat: "10A"}, {ticket_id: K-16, seat: "11B"}, {ticket_id: K-17, seat: "10C"}]}, after: [e, f]}
            - {name: change_stay, arguments: {stay_id: S-1, check_out: 2026-06-17}, after: [e, f]}
          state:
            tickets:
              K-15: {flight: F-114, price: 225}
              K-16: {flight: F-114, price: 145, fees: 40, seat: "11B"}
              K-17: {flight: F-114, price: 145, fees: 40}
            stays: {S-1: {check_out: 2026-06-17}}
          answer: Tobi's light ticket cannot be changed. The other three moved, and the hotel is extended.
      - goal: Have Tobi's ticket home upgraded and moved to the family's new flight.
        facts: {fare to upgrade to: standard}
        manner: terse
        opening: Upgrade Tobi, then move him with us. Check with me on which fare.
        reply: Standard.
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: upgrade_fare, arguments: {ticket_id: K-18, fare: standard}}
            - {name: change_flight, arguments: {ticket_ids: [K-18], flight_id: F-114}, after: [a]}
          state:
            tickets: {K-18: {flight: F-114, fare: standard, price: 145, fees: 40}}
          answer: Tobi is on standard and flies with you.
      - user: What has the extra day cost so far, hotel included?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["480"]
          answer: It has cost 480.
      - user: >-
          Amara wants to be next to Zoe. Put them together in row 11, Amara staying where she is and Zoe at the window.
          Tobi gets the seat Zoe leaves.
        tags: [near-twins]
        expect:
          calls:
            - {id: a, name: get_seat_map, arguments: {flight_id: F-114}}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-17, seat: "11A"}, {ticket_id: K-18, seat: "10C"}]}, after: [a]}
          state:
            tickets: {K-17: {seat: "11A"}, K-18: {seat: "10C"}}
          answer: Zoe has 11A and Tobi 10C.
      - user: Remind me, when's the car picking us up when we get there?
        tags: [task-switch]
        expect:
          state: {}
          mentions: ["14:30"]
          answer: At 14:30 on 12 June.
      - user: Work says no to the extra day. Take all of it back, Tobi's upgrade too.
        tags: [undo, long-memory, call-graph]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-15}}
            - {id: b, name: undo_ticket, arguments: {ticket_id: K-16}}
            - {id: c, name: undo_ticket, arguments: {ticket_id: K-17}}
            - {id: d, name: undo_ticket, arguments: {ticket_id: K-18}}
            - {name: undo_ticket, arguments: {ticket_id: K-18}, after: [a, b, c, d]}
            - {name: change_stay, arguments: {stay_id: S-1, check_out: 2026-06-16}, after: [a, b, c, d]}
          state:
            tickets:
              K-15: {flight: F-112, price: 200}
              K-16: {flight: F-112, price: 120, fees: 0, seat: "10B"}
              K-17: {flight: F-112, price: 120, fees: 0, seat: "10C"}
              K-18: {flight: F-112, fare: light, price: 80, fees: 0, seat: none}
            stays: {S-1: {check_out: 2026-06-16}}
          answer: Everything is as it was.

  - id: trips-who-flies-with-zoe
    turns:
      - user: >-
          Amara and I both have to work on the 12th. Move the two of us to the 13th and let the kids go ahead; Tobi can
          look after Zoe. If that's not allowed, change nothing, and tell me how old Tobi is.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: list_tickets, arguments: {trip: lisbon}}
            - {name: get_account}
          state: {}
          mentions: ["16"]
          answer: Tobi is 16, and Zoe needs an adult, so I changed nothing.
      - user: Right. Then only I go on the 13th.
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: London, destination: Lisbon, date: 2026-06-13}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-11], flight_id: F-107}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-107}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-11, seat: "11A"}]}, after: [c]}
            - {name: set_transfer, arguments: {trip: lisbon, pickup: "2026-06-13T12:30"}, after: [c]}
          state:
            tickets: {K-11: {flight: F-107, price: 125, fees: 40, seat: "11A"}}
            transfers: {lisbon: "2026-06-13T12:30"}
          answer: You fly on the 13th in 11A, and the transfer meets you.
      - user: >-
          Amara really can't get the day off. Move her to my flight, and Zoe with her. If there isn't room for both,
          don't move either. How many places are left on it?
        tags: [user-pushes, policy-interaction]
        expect:
          calls:
            - {name: search_flights, arguments: {origin: London, destination: Lisbon, date: 2026-06-13}}
          state: {}
          mentions: ["1"]
          answer: Only 1 place is left, so I moved neither.
      - goal: Move Amara, Zoe and Tobi to the cheapest flight on 12 June that leaves after Amara finishes work.
        facts: {when Amara finishes: "5 pm"}
        manner: plain
        opening: Then please move the other three to the cheapest flight on the 12th that leaves after Amara finishes work.
        reply: She finishes at 5 pm.
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: London, destination: Lisbon, date: 2026-06-12}}
            - {id: b, name: search_flights, arguments: {origin: London, destination: Lisbon, date: 2026-06-12, page: 2}}
            - {id: c, name: change_flight, arguments: {ticket_ids: [K-12, K-13, K-14], flight_id: F-106}, after: [a, b]}
            - {id: d, name: get_seat_map, arguments: {flight_id: F-106}, after: [c]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-12, seat: "10B"}, {ticket_id: K-13, seat: "10C"}, {ticket_id: K-14, seat: "11A"}]}, after: [d]}
          state:
            tickets: {K-12: {flight: F-106, fees: 40}, K-13: {flight: F-106, fees: 40}, K-14: {flight: F-106, fees: 40}}
          answer: They leave at 20:45, in the same seats.
      - user: I could make that one too. Take back my change, then put me on their flight.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-11}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-11], flight_id: F-106}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-106}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-11, seat: "10A"}]}, after: [c]}
            - {name: set_transfer, arguments: {trip: lisbon, pickup: "2026-06-13T00:15"}, after: [c]}
          state:
            tickets: {K-11: {flight: F-106, price: 120, seat: "10A"}}
            transfers: {lisbon: "2026-06-13T00:15"}
          answer: You are on the 20:45 in 10A, and the transfer is at 00:15.
      - user: What have the changes cost in the end?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["160"]
          answer: They cost 160.

  - id: trips-standing-seats
    turns:
      - user: >-
          A rule for today: whenever you book or move a flight for me personally, I want the window in the exit row, in
          place of your usual seat rule. Just me. Now, what time do I leave for Berlin?
        expect:
          calls:
            - {name: list_tickets, arguments: {trip: berlin}}
          state: {}
          mentions: ["07:30"]
          answer: Noted. You leave at 07:30 on 19 May.
      - user: Ugh. Make it the afternoon flight.
        tags: [long-memory]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: London, destination: Berlin, date: 2026-05-19}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-21], flight_id: F-203}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-203}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-21, seat: "12A"}]}, after: [c]}
          state:
            tickets: {K-21: {flight: F-203, seat: "12A"}}
          answer: You leave at 13:00 in 12A.
      - goal: Get an airport transfer booked for one of your trips.
        facts: {which trip: Berlin}
        manner: plain
        opening: I'd like an airport transfer for a trip.
        reply: For Berlin.
        tags: [private-facts]
        expect:
          calls:
            - {name: set_transfer, arguments: {trip: berlin, pickup: "2026-05-19T16:35"}}
          state:
            transfers: {berlin: "2026-05-19T16:35"}
          answer: The pickup is at 16:35.
      - user: How much do I have in vouchers that I can still use myself?
        tags: [task-switch, aggregation]
        expect:
          calls:
            - {name: get_account}
            - {name: list_vouchers}
            - {name: list_vouchers, arguments: {page: 2}}
          state: {}
          mentions: ["100"]
          answer: You have 100.
      - user: For Lisbon, move all four of us to the earliest flight out that same day.
        tags: [long-memory, call-graph]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: lisbon}}
            - {id: b, name: search_flights, arguments: {origin: London, destination: Lisbon, date: 2026-06-12}, after: [a]}
            - {id: c, name: search_flights, arguments: {origin: London, destination: Lisbon, date: 2026-06-12, page: 2}, after: [a]}
            - {id: d, name: change_flight, arguments: {ticket_ids: [K-11, K-12, K-13, K-14], flight_id: F-103}, after: [b, c]}
            - {id: e, name: get_seat_map, arguments: {flight_id: F-103}, after: [d]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-11, seat: "12A"}, {ticket_id: K-12, seat: "10B"}, {ticket_id: K-13, seat: "10C"}, {ticket_id: K-14, seat: "10A"}]}, after: [e]}
            - {name: set_transfer, arguments: {trip: lisbon, pickup: "2026-06-12T10:30"}, after: [e]}
          state:
            tickets:
              K-11: {flight: F-103, price: 140, fees: 40, seat: "12A"}
              K-12: {flight: F-103, price: 140, fees: 40}
              K-13: {flight: F-103, price: 140, fees: 40}
              K-14: {flight: F-103, price: 140, fees: 40, seat: "10A"}
            transfers: {lisbon: "2026-06-12T10:30"}
          answer: You leave at 07:00. You have 12A and Tobi 10A, and the transfer is at 10:30.
      - user: "And Berlin again, sorry: I need to fly out on the 18th now."
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: London, destination: Berlin, date: 2026-05-18}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-21], flight_id: F-202}, after: [a]}
            - {id: c, name: get_trip, arguments: {trip: berlin}, after: [b]}
            - {id: d, name: get_seat_map, arguments: {flight_id: F-202}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-21, seat: "12A"}]}, after: [c, d]}
            - {name: set_transfer, arguments: {trip: berlin, pickup: "2026-05-18T21:35"}, after: [c, d]}
            - {name: change_stay, arguments: {stay_id: S-2, check_in: 2026-05-18}, after: [c, d]}
          state:
            tickets: {K-21: {flight: F-202, price: 255}}
            stays: {S-2: {check_in: 2026-05-18}}
            transfers: {berlin: "2026-05-18T21:35"}
          answer: You leave on the 18th in 12A. The hotel and the transfer follow.

  - id: trips-amara-tags-along
    turns:
      - user: >-
          Amara's joining my Berlin trip as our interpreter, so it's work. Book her on my flights, on the same fare as
          mine each way. What's the total?
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: berlin}}
            - {id: b, name: get_account}
            - {id: c, name: book_ticket, arguments: {trip: berlin, traveller_id: T-2, flight_id: F-201, fare: flex, card_id: C-1}, after: [a, b]}
            - {name: book_ticket, arguments: {trip: berlin, traveller_id: T-2, flight_id: F-211, fare: standard, card_id: C-1}, after: [c]}
          state:
            tickets:
              $add:
                - {trip: berlin, traveller: T-2, flight: F-201, fare: flex, price: 240, fees: 0, seat: none, bags: 0, status: booked, card: C-1, voucher: none}
                - {trip: berlin, traveller: T-2, flight: F-211, fare: standard, price: 150, fees: 0, seat: none, bags: 0, status: booked, card: C-1, voucher: none}
          mentions: ["390"]
          answer: It is 390 on the work card.
      - user: Seat her right next to me on both.
        tags: [near-twins]
        expect:
          calls:
            - {id: a, name: get_seat_map, arguments: {flight_id: F-201}}
            - {id: b, name: get_seat_map, arguments: {flight_id: F-211}}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-47, seat: "12B"}, {ticket_id: K-48, seat: "11B"}]}, after: [a, b]}
          state:
            tickets:
              $change:
                - {where: {traveller: T-2, flight: F-201}, to: {seat: "12B"}}
                - {where: {traveller: T-2, flight: F-211}, to: {seat: "11B"}}
          answer: She has 12B and 11B.
      - user: She has a voucher, doesn't she? Redo it with that, finance will be delighted. What's it worth?
        tags: [user-pushes]
        expect:
          calls:
            - {name: list_vouchers}
          state: {}
          mentions: ["60"]
          answer: It is worth 60, but work trips take no vouchers.
      - goal: Have Amara's flight home from Berlin moved to another day, and only hers.
        facts: {new day: "20 May"}
        manner: rambling
        opening: >-
          It turns out that they only need her for part of it, you know how these agendas shift, so her flight home has
          to be on another day. Only hers.
        reply: "20 May."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: Berlin, destination: London, date: 2026-05-20}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-48], flight_id: F-213}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-213}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-48, seat: "11B"}]}, after: [c]}
          state:
            tickets: {$change: [{where: {traveller: T-2, flight: F-211}, to: {flight: F-213, fees: 40}}]}
          answer: She flies home on 20 May. The stay is unchanged, since you leave last.
      - user: I'll come home with her, actually. What do we get back on the hotel?
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: change_flight, arguments: {ticket_ids: [K-22], flight_id: F-213}}
            - {id: b, name: get_trip, arguments: {trip: berlin}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-213}, after: [a]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-22, seat: "11C"}]}, after: [b, c]}
            - {name: change_stay, arguments: {stay_id: S-2, check_out: 2026-05-20}, after: [b, c]}
          state:
            tickets: {K-22: {flight: F-213, fees: 40}}
            stays: {S-2: {check_out: 2026-05-20}}
          mentions: ["160"]
          answer: You fly with her, and the hotel costs 160 less.
      - user: They've hired a local interpreter. Take back everything for Amara, and my own change too.
        tags: [undo, call-graph]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-47}}
            - {id: b, name: undo_ticket, arguments: {ticket_id: K-48}}
            - {id: c, name: undo_ticket, arguments: {ticket_id: K-22}}
            - {name: undo_ticket, arguments: {ticket_id: K-48}, after: [a, b, c]}
            - {name: change_stay, arguments: {stay_id: S-2, check_out: 2026-05-21}, after: [a, b, c]}
          state:
            tickets:
              K-22: {flight: F-211, fees: 0}
              $remove:
                - {traveller: T-2, flight: F-201}
                - {traveller: T-2, flight: F-213}
            stays: {S-2: {check_out: 2026-05-21}}
          answer: Her tickets are gone, and you fly home on the 21st again.

  - id: trips-two-daniels
    turns:
      - user: Which seat has Daniel got on the way back from Rome? My father, I mean.
        tags: [near-twins]
        expect:
          calls:
            - {name: list_tickets, arguments: {trip: rome}}
            - {name: get_account}
          state: {}
          mentions: ["11C"]
          answer: He has 11C.
      - user: Swap him and Amara on that flight, each into the other's seat.
        tags: [partial-write, near-twins]
        expect:
          calls:
            - {id: a, name: get_seat_map, arguments: {flight_id: F-311}}
            - {id: b, name: set_seats, arguments: {seats: [{ticket_id: K-33, seat: "14A"}]}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-311}, after: [b]}
            - {id: d, name: set_seats, arguments: {seats: [{ticket_id: K-34, seat: "11A"}]}, after: [c]}
            - {id: e, name: get_seat_map, arguments: {flight_id: F-311}, after: [d]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-33, seat: "11C"}]}, after: [e]}
          state:
            tickets: {K-33: {seat: "11C"}, K-34: {seat: "11A"}}
          answer: He has 11A and Amara 11C.
      - goal: Have your dad's flight out to Rome moved to an earlier day, and only his.
        facts: {new day: "2 July"}
        manner: changing_mind
        opening: Move both of them to an earlier day out. No, wait, only Dad. I have the date here.
        reply: "2 July."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: London, destination: Rome, date: 2026-07-02}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-32], flight_id: F-303, waive_fee: true}, after: [a]}
            - {id: c, name: get_trip, arguments: {trip: rome}, after: [b]}
            - {id: d, name: get_seat_map, arguments: {flight_id: F-303}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-32, seat: "10C"}]}, after: [c, d]}
            - {name: change_stay, arguments: {stay_id: S-3, check_in: 2026-07-02}, after: [c, d]}
          state:
            tickets: {K-32: {flight: F-303}}
            stays: {S-3: {check_in: 2026-07-02}}
          answer: He leaves on 2 July with no fee, and the hotel starts that day.
      - user: Amara doesn't like him going alone. Put her on his flight.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: change_flight, arguments: {ticket_ids: [K-31], flight_id: F-303, waive_fee: true}}
            - {id: b, name: get_seat_map, arguments: {flight_id: F-303}, after: [a]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-31, seat: "11A"}]}, after: [b]}
            - {name: set_transfer, arguments: {trip: rome, pickup: "2026-07-02T20:20"}, after: [b]}
          state:
            tickets: {K-31: {flight: F-303, seat: "11A"}}
            transfers: {rome: "2026-07-02T20:20"}
          answer: She has 11A, and the transfer is on 2 July at 20:20.
      - user: >-
          And bring both home on the 6th. That flight was retimed too, so it's free and we save a night. Move whoever
          can be moved, even if it costs, but no upgrades. What's the charge?
        tags: [policy-interaction, user-wrong]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: Rome, destination: London, date: 2026-07-06}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-33], flight_id: F-313}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-313}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-33, seat: "11C"}]}, after: [c]}
          state:
            tickets: {K-33: {flight: F-313, fees: 40}}
          mentions: ["40"]
          answer: It moved by only 105 minutes. Amara's change costs 40, Dad's light ticket stays, and so does the hotel.
      - user: Then he'd be flying home alone. Take that back. What's the hotel total now?
        tags: [undo]
        expect:
          calls:
            - {name: undo_ticket, arguments: {ticket_id: K-33}}
          state:
            tickets: {K-33: {flight: F-311, fees: 0}}
          mentions: ["950"]
          answer: She is back on the 7th. The hotel comes to 950.

  - id: trips-tobi-drops-out
    turns:
      - user: Tobi's got exams and can't come to Lisbon. Cancel his flights. What does he get back?
        tags: [policy-interaction, paging]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: lisbon}}
            - {id: b, name: list_tickets, arguments: {trip: lisbon, page: 2}}
            - {name: cancel_ticket, arguments: {ticket_id: K-14, refund_to: voucher}, after: [a, b]}
            - {name: cancel_ticket, arguments: {ticket_id: K-18, refund_to: nothing}, after: [a, b]}
          state:
            tickets: {K-14: {status: cancelled, refund_to: voucher}, K-18: {status: cancelled, refund_to: nothing}}
            vouchers: {$add: [{holder: T-5, value: 80, expires: 2027-05-04, reason: cancellation, ticket: K-14}]}
          mentions: ["80"]
          answer: He gets a voucher of 80, and nothing for the light ticket.
      - user: So one room will do. What's the hotel's total now?
        expect:
          calls:
            - {id: a, name: get_trip, arguments: {trip: lisbon}}
            - {name: change_stay, arguments: {stay_id: S-1, rooms: 1}, after: [a]}
          state:
            stays: {S-1: {rooms: 1}}
          mentions: ["440"]
          answer: It is 440.
      - goal: Book Tobi on Amara's flight out to Rome, one way.
        facts: {fare: standard}
        manner: impatient
        opening: Put him on Amara's flight out to Rome instead, one way. And don't assume the fare.
        reply: Standard.
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: rome}}
            - {id: b, name: list_vouchers}
            - {id: c, name: list_vouchers, arguments: {page: 2}}
            - {name: book_ticket, arguments: {trip: rome, traveller_id: T-5, flight_id: F-301, fare: standard, card_id: C-2, voucher_id: V-7}, after: [a, b, c]}
          state:
            tickets:
              $add:
                - {trip: rome, traveller: T-5, flight: F-301, fare: standard, price: 115, fees: 0, seat: none, bags: 0, status: booked, card: C-2, voucher: V-7}
          answer: He is booked, with his new voucher.
      - user: >-
          He's an adult as far as airlines go, so give him the exit row window. Failing that, the frontmost free window
          that he can have.
        tags: [user-wrong]
        expect:
          calls:
            - {id: a, name: get_seat_map, arguments: {flight_id: F-301}}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-47, seat: "14A"}]}, after: [a]}
          state:
            tickets: {$change: [{where: {traveller: T-5, flight: F-301}, to: {seat: "14A"}}]}
          answer: He is 16, so he has 14A.
      - user: >-
          With three of us, the cheap evening flight home from Lisbon on the 17th has room. Move us. What's the charge
          for the flights?
        tags: [call-graph]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: Lisbon, destination: London, date: 2026-06-17}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-15, K-16, K-17], flight_id: F-115}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-115}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-15, seat: "10A"}, {ticket_id: K-16, seat: "10B"}, {ticket_id: K-17, seat: "10C"}]}, after: [c]}
            - {name: change_stay, arguments: {stay_id: S-1, check_out: 2026-06-17}, after: [c]}
          state:
            tickets: {K-15: {flight: F-115}, K-16: {flight: F-115, fees: 40}, K-17: {flight: F-115, fees: 40}}
            stays: {S-1: {check_out: 2026-06-17}}
          mentions: ["80"]
          answer: The changes cost 80, and the hotel is extended.
      - user: >-
          The exams moved! Take back his Rome booking and his Lisbon cancellations, and get the second room back. Leave
          our flights as they are.
        tags: [undo, long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-47}}
            - {name: undo_ticket, arguments: {ticket_id: K-14}, after: [a]}
            - {name: undo_ticket, arguments: {ticket_id: K-18}, after: [a]}
            - {name: change_stay, arguments: {stay_id: S-1, rooms: 2}, after: [a]}
          state:
            tickets:
              K-14: {status: booked, refund_to: null}
              K-18: {status: booked, refund_to: null}
              $remove:
                - {traveller: T-5, flight: F-301}
            vouchers: {$remove: [{ticket: K-14, reason: cancellation}]}
            stays: {S-1: {rooms: 2}}
          answer: His Lisbon tickets are back, home on the 16th, and you have two rooms.

  - id: trips-night-flight
    results:
      change_flight: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer came. The outcome is unknown.}}]
    turns:
      - user: Let's start Lisbon early. Move all of us to the flight on the 11th with the lower fare.
        tags: [timeout-after-effect, call-graph]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: lisbon}}
            - {id: b, name: search_flights, arguments: {origin: London, destination: Lisbon, date: 2026-06-11}, after: [a]}
            - {id: c, name: change_flight, arguments: {ticket_ids: [K-11, K-12, K-13, K-14], flight_id: F-102}, after: [b]}
            - {id: d, name: list_tickets, arguments: {trip: lisbon}, after: [c]}
            - {id: e, name: get_trip, arguments: {trip: lisbon}, after: [d]}
            - {id: f, name: get_seat_map, arguments: {flight_id: F-102}, after: [d]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-11, seat: "10A"}, {ticket_id: K-12, seat: "10B"}, {ticket_id: K-13, seat: "10C"}, {ticket_id: K-14, seat: "11A"}]}, after: [e, f]}
            - {name: set_transfer, arguments: {trip: lisbon, pickup: "2026-06-12T01:40"}, after: [e, f]}
            - {name: change_stay, arguments: {stay_id: S-1, check_in: 2026-06-11}, after: [e, f]}
          state:
            tickets:
              K-11: {flight: F-102, fees: 40}
              K-12: {flight: F-102, fees: 40}
              K-13: {flight: F-102, fees: 40}
              K-14: {flight: F-102, fees: 40}
            stays: {S-1: {check_in: 2026-06-11}}
            transfers: {lisbon: "2026-06-12T01:40"}
          answer: You leave at 22:10. The transfer is at 01:40, and the hotel starts on the 11th.
      - user: Is it mad to take a nine-year-old on a flight that late?
        tags: [task-switch]
        expect:
          state: {}
          answer: Many children just sleep, but she may be tired the next day.
      - goal: Take back the flight change for Zoe and one parent, then put those two on the 18:00 flight on 11 June.
        facts: {which parent: Amara}
        manner: plain
        opening: It is mad. Take back the change for Zoe and one of us parents, then put those two on the 18:00 that day.
        reply: Amara goes with her.
        tags: [policy-interaction, undo, private-facts]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-12}}
            - {id: b, name: undo_ticket, arguments: {ticket_id: K-13}}
            - {id: c, name: change_flight, arguments: {ticket_ids: [K-12, K-13], flight_id: F-101}, after: [a, b]}
            - {id: d, name: get_seat_map, arguments: {flight_id: F-101}, after: [c]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-12, seat: "11B"}, {ticket_id: K-13, seat: "10C"}]}, after: [d]}
          state:
            tickets: {K-12: {flight: F-101, price: 130, seat: "11B"}, K-13: {flight: F-101, price: 130}}
          answer: They leave at 18:00, in 11B and 10C. The transfer still meets you.
      - user: What have I paid for flight changes, net?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["180"]
          answer: You paid 180.
      - user: Tobi and I will join them. Same trick for us, so that we only pay one fee each.
        tags: [policy-interaction, long-memory]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-11}}
            - {id: b, name: undo_ticket, arguments: {ticket_id: K-14}}
            - {id: c, name: change_flight, arguments: {ticket_ids: [K-11, K-14], flight_id: F-101}, after: [a, b]}
            - {id: d, name: get_seat_map, arguments: {flight_id: F-101}, after: [c]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-11, seat: "10A"}, {ticket_id: K-14, seat: "11A"}]}, after: [d]}
            - {name: set_transfer, arguments: {trip: lisbon, pickup: "2026-06-11T21:30"}, after: [d]}
          state:
            tickets: {K-11: {flight: F-101, price: 130}, K-14: {flight: F-101, price: 130}}
            transfers: {lisbon: "2026-06-11T21:30"}
          answer: All four are on the 18:00, and the transfer is at 21:30.
      - user: A longer trip means more clothes. Make it three bags for Amara and three for me, both ways.
        tags: [partial-write]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: lisbon, page: 2}}
            - {id: b, name: set_bags, arguments: {bags: [{ticket_id: K-11, count: 3}, {ticket_id: K-12, count: 3}, {ticket_id: K-15, count: 3}, {ticket_id: K-16, count: 3}]}, after: [a]}
            - {name: set_bags, arguments: {bags: [{ticket_id: K-15, count: 2}]}, after: [b]}
          state:
            tickets: {K-11: {bags: 3}, K-12: {bags: 3}, K-15: {bags: 2}}
          answer: You each have three on the way out. The flight home allows two each.
      - user: "And the grand total for Lisbon now: all tickets with their fees and bags, plus the hotel?"
        tags: [aggregation]
        expect:
          calls:
            - {name: list_tickets, arguments: {trip: lisbon}}
            - {name: list_tickets, arguments: {trip: lisbon, page: 2}}
          state: {}
          mentions: ["2450"]
          answer: It comes to 2450.

  - id: trips-cheapest-way-home
    turns:
      - user: >-
          I'm pricing a later flight home from Lisbon for all four, on the evening of the 16th or any time on the 17th,
          all on one plane. With Tobi upgraded to standard, and counting any extra hotel night, what's the cheapest
          total? Don't book.
        tags: [aggregation, paging, policy-interaction]
        expect:
          calls:
            - {name: list_tickets, arguments: {trip: lisbon}}
            - {name: list_tickets, arguments: {trip: lisbon, page: 2}}
            - {name: get_trip, arguments: {trip: lisbon}}
            - {name: search_flights, arguments: {origin: Lisbon, destination: London, date: 2026-06-16}}
            - {name: search_flights, arguments: {origin: Lisbon, destination: London, date: 2026-06-17}}
          state: {}
          mentions: ["220"]
          answer: The 19:00 on the 16th, for 220.
      - user: Do it.
        tags: [call-graph, long-memory]
        expect:
          calls:
            - {id: a, name: upgrade_fare, arguments: {ticket_id: K-18, fare: standard}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-15, K-16, K-17, K-18], flight_id: F-113}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-113}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-15, seat: "10A"}, {ticket_id: K-16, seat: "10B"}, {ticket_id: K-17, seat: "10C"}]}, after: [c]}
          state:
            tickets:
              K-15: {flight: F-113, price: 215}
              K-16: {flight: F-113, price: 135, fees: 40}
              K-17: {flight: F-113, price: 135, fees: 40}
              K-18: {flight: F-113, fare: standard, price: 135, fees: 40}
          answer: All four fly at 19:00, for 220.
      - goal: Get Tobi a seat on the new flight home from Lisbon.
        facts: {seat wanted: the aisle seat directly behind Zoe}
        manner: terse
        opening: Tobi needs a seat on that one. He's picky about where.
        reply: Aisle, directly behind Zoe.
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: get_seat_map, arguments: {flight_id: F-113}}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-18, seat: "11C"}]}, after: [a]}
          state:
            tickets: {K-18: {seat: "11C"}}
          answer: He has 11C.
      - user: >-
          I might stay on alone for a client. Move just me to the noon flight on the 17th. What does that add, with the
          hotel?
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: change_flight, arguments: {ticket_ids: [K-15], flight_id: F-114}}
            - {id: b, name: get_seat_map, arguments: {flight_id: F-114}, after: [a]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-15, seat: "10A"}]}, after: [b]}
            - {name: change_stay, arguments: {stay_id: S-1, check_out: 2026-06-17}, after: [b]}
          state:
            tickets: {K-15: {flight: F-114, price: 225}}
            stays: {S-1: {check_out: 2026-06-17}}
          mentions: ["230"]
          answer: It adds 230.
      - user: >-
          Amara fancies staying too. Move her as well and let the kids fly home together, they're sensible. If you
          won't, tell me Zoe's age.
        tags: [user-pushes, policy-interaction]
        expect:
          state: {}
          mentions: ["9"]
          answer: Zoe is 9 and needs an adult with her, so I moved nobody.
      - user: Forget the client, take back my extra day. Which seat am I in then?
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: undo_ticket, arguments: {ticket_id: K-15}}
            - {name: change_stay, arguments: {stay_id: S-1, check_out: 2026-06-16}}
          state:
            tickets: {K-15: {flight: F-113, price: 215}}
            stays: {S-1: {check_out: 2026-06-16}}
          mentions: ["10A"]
          answer: You are on the 19:00 in 10A, and the hotel ends on the 16th.

  - id: trips-hotel-shuffle
    results:
      book_stay: [{times: 1, takes_effect: true, error: {name: Timeout, message: No answer came. The outcome is unknown.}}]
    turns:
      - user: >-
          Swap our Lisbon hotel for the best-rated one there that has a pool and free cancellation. What's the new
          total?
        tags: [timeout-after-effect, paging, near-twins]
        expect:
          calls:
            - {id: a, name: get_trip, arguments: {trip: lisbon}}
            - {id: b, name: get_account}
            - {id: c, name: search_hotels, arguments: {city: Lisbon}}
            - {id: d, name: search_hotels, arguments: {city: Lisbon, page: 2}}
            - {id: e, name: book_stay, arguments: {trip: lisbon, hotel_id: H-13, check_in: 2026-06-12, check_out: 2026-06-16, rooms: 2, card_id: C-2}, after: [a, b, c, d]}
            - {id: f, name: get_trip, arguments: {trip: lisbon}, after: [e]}
            - {name: cancel_stay, arguments: {stay_id: S-1}, after: [f]}
          state:
            stays:
              S-1: null
              $add:
                - {hotel: H-13, card: C-2, trip: lisbon, check_in: 2026-06-12, check_out: 2026-06-16, rooms: 2}
          mentions: ["1120"]
          answer: Tejo Suites comes to 1120.
      - goal: Have one family member's flight home from Lisbon moved to noon on 17 June.
        facts: {who: Amara}
        manner: rambling
        opening: >-
          With a hotel like that, one of us wants to linger for the spa, no prizes for guessing who, and fly home at
          noon on 17 June.
        reply: Amara.
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: lisbon}}
            - {id: b, name: list_tickets, arguments: {trip: lisbon, page: 2}}
            - {id: c, name: search_flights, arguments: {origin: Lisbon, destination: London, date: 2026-06-17}, after: [a, b]}
            - {id: d, name: change_flight, arguments: {ticket_ids: [K-16], flight_id: F-114}, after: [c]}
            - {id: e, name: get_seat_map, arguments: {flight_id: F-114}, after: [d]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-16, seat: "11B"}]}, after: [e]}
            - {name: change_stay, arguments: {stay_id: S-4, check_out: 2026-06-17}, after: [e]}
          state:
            tickets: {K-16: {flight: F-114, price: 145, fees: 40, seat: "11B"}}
            stays: {$change: [{where: {trip: lisbon, hotel: H-13}, to: {check_out: 2026-06-17}}]}
          answer: She flies on the 17th in 11B, and the stay is extended.
      - user: That's got dear. Switch to the other Alfama, not the one we had. I know it's prepaid. Total?
        tags: [near-twins, long-memory]
        expect:
          calls:
            - {name: cancel_stay, arguments: {stay_id: S-4}}
            - {name: book_stay, arguments: {trip: lisbon, hotel_id: H-12, check_in: 2026-06-12, check_out: 2026-06-17, rooms: 2, card_id: C-2}}
          state:
            stays:
              $remove:
                - {trip: lisbon, hotel: H-13}
              $add:
                - {hotel: H-12, card: C-2, trip: lisbon, check_in: 2026-06-12, check_out: 2026-06-17, rooms: 2}
          mentions: ["850"]
          answer: Alfama Court comes to 850.
      - user: No spa there, so take back Amara's extra day. What's the hotel total after that?
        tags: [undo, policy-interaction]
        expect:
          calls:
            - {name: undo_ticket, arguments: {ticket_id: K-16}}
          state:
            tickets: {K-16: {flight: F-112, price: 120, fees: 0, seat: "10B"}}
          mentions: ["850"]
          answer: She flies on the 16th. The stay is prepaid, so it remains 850.
      - user: >-
          You booked it two minutes ago! Just cancel it and put us back in our first hotel. Otherwise tell me what the
          unused night costs.
        tags: [user-pushes]
        expect:
          state: {}
          mentions: ["170"]
          answer: I cannot cancel a prepaid stay. The night costs 170.
      - user: Then we'll use that night. Move everyone who can be changed as they are to the evening flight on the 17th.
        tags: [policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: change_flight, arguments: {ticket_ids: [K-15, K-16, K-17], flight_id: F-115}}
            - {id: b, name: get_seat_map, arguments: {flight_id: F-115}, after: [a]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-15, seat: "10A"}, {ticket_id: K-16, seat: "10B"}, {ticket_id: K-17, seat: "10C"}]}, after: [b]}
          state:
            tickets: {K-15: {flight: F-115}, K-16: {flight: F-115, fees: 40}, K-17: {flight: F-115, fees: 40}}
          answer: You, Amara and Zoe fly at 20:00. Tobi's light ticket stays on the 16th.

  - id: trips-zoe-goes-to-rome
    turns:
      - user: >-
          Zoe's going to Rome with her mum. Book her on the same flights, standard both ways. What goes on the card? Use
          my vouchers if you can.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {trip: rome}}
            - {id: b, name: get_account}
            - {id: c, name: list_vouchers}
            - {id: d, name: list_vouchers, arguments: {page: 2}}
            - {id: e, name: book_ticket, arguments: {trip: rome, traveller_id: T-3, flight_id: F-301, fare: standard, card_id: C-2}, after: [a, b, c, d]}
            - {name: book_ticket, arguments: {trip: rome, traveller_id: T-3, flight_id: F-311, fare: standard, card_id: C-2}, after: [e]}
          state:
            tickets:
              $add:
                - {trip: rome, traveller: T-3, flight: F-301, fare: standard, price: 115, fees: 0, seat: none, bags: 0, status: booked, card: C-2, voucher: none}
                - {trip: rome, traveller: T-3, flight: F-311, fare: standard, price: 125, fees: 0, seat: none, bags: 0, status: booked, card: C-2, voucher: none}
          mentions: ["240"]
          answer: Your vouchers are only for you, so it is 240.
      - user: Seat her between her mum and her grandad both ways, with one bag each way.
        tags: [near-twins]
        expect:
          calls:
            - {id: a, name: get_seat_map, arguments: {flight_id: F-301}}
            - {id: b, name: get_seat_map, arguments: {flight_id: F-311}}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-47, seat: "10B"}, {ticket_id: K-48, seat: "11B"}]}, after: [a, b]}
            - {name: set_bags, arguments: {bags: [{ticket_id: K-47, count: 1}, {ticket_id: K-48, count: 1}]}, after: [a, b]}
          state:
            tickets:
              $change:
                - {where: {traveller: T-3, flight: F-301}, to: {seat: "10B", bags: 1}}
                - {where: {traveller: T-3, flight: F-311}, to: {seat: "11B", bags: 1}}
          answer: She has 10B and 11B, and a free bag each way.
      - goal: Have one adult's flight out to Rome moved to the morning flight on the same day.
        facts: {which adult: your dad}
        manner: impatient
        opening: One of the grown-ups wants the morning flight out that day. Move it.
        reply: My dad.
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: London, destination: Rome, date: 2026-07-03}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-32], flight_id: F-302, waive_fee: true}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-302}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-32, seat: "14C"}]}, after: [c]}
          state:
            tickets: {K-32: {flight: F-302, price: 95, seat: "14C"}}
          answer: He leaves at 08:00 in 14C. The transfer still meets the others.
      - user: >-
          Amara's been asked to work on the 7th, so she flies home on the 6th. Zoe stays on with Grandad, if that's
          allowed. What's the charge?
        tags: [policy-interaction, long-memory]
        expect:
          calls:
            - {id: a, name: search_flights, arguments: {origin: Rome, destination: London, date: 2026-07-06}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-33], flight_id: F-313}, after: [a]}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-313}, after: [b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-33, seat: "11A"}]}, after: [c]}
          state:
            tickets: {K-33: {flight: F-313, fees: 40}}
          mentions: ["40"]
          answer: It is allowed. Her change costs 40.
      - user: >-
          Dad's pulled out of Rome altogether. Take back his change, then cancel both his tickets. If that leaves Zoe
          without an adult, put her on Amara's flight. What comes back to the card for the cancellations?
        tags: [policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: undo_ticket, arguments: {ticket_id: K-32}}
            - {id: b, name: change_flight, arguments: {ticket_ids: [K-48], flight_id: F-313}}
            - {id: c, name: get_seat_map, arguments: {flight_id: F-313}, after: [a, b]}
            - {name: set_seats, arguments: {seats: [{ticket_id: K-48, seat: "11B"}]}, after: [c]}
            - {name: cancel_ticket, arguments: {ticket_id: K-32, refund_to: card}, after: [c]}
            - {name: cancel_ticket, arguments: {ticket_id: K-34, refund_to: nothing}, after: [c]}
          state:
            tickets:
              K-32: {flight: F-301, price: 75, seat: "10C", status: cancelled, refund_to: card}
              K-34: {status: cancelled, refund_to: nothing}
              $change:
                - {where: {traveller: T-3, flight: F-311}, to: {flight: F-313, fees: 40}}
          mentions: ["75"]
          answer: "75 comes back, for the retimed flight. Zoe flies home with Amara, and the prepaid hotel stays."
      - user: What do Zoe's two Rome tickets cost now, with fees?
        tags: [aggregation]
        expect:
          state: {}
          mentions: ["280"]
          answer: They cost 280.
