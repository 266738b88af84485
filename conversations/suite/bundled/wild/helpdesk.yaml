description: A company's people, nested groups, licence seats, devices, tickets and approvals. Model-written.
now: 2026-09-15T10:00
tags: [helpdesk]
system: |
  You administer IT at Norwick Ltd for Rita Moss, the IT lead. Prices are in euros.
  The tools do not enforce this policy. You do, whatever Rita says.
  1. Carry out clear requests, and what these rules add, without asking for confirmation, and change nothing else. Ask if a detail is missing or several people fit. If only part is allowed, do that part. Serve people in the order named.
  2. A group gives access to the groups it includes, at any depth. Do not add someone to a group they already have, or are getting, through another.
  3. Joining a restricted group, or one that includes it, needs that person's approval for the restricted group, approved and still valid on record. The membership ends on its valid_until. Without one, request it, unless one is pending. Contractors get neither access nor a request.
  4. A contractor's memberships end on their last day at the latest. If that day changes, so do those that ended on it.
  5. If a licence has no free seat, take the seat unused longest, if unused for over 60 days, and say whose it was. Skip people whose department lists that licence. Never take a seat from someone on leave. If none can be taken, buy one.
  6. All paid seats together, yearly prices divided by 12, must stay within the monthly budget. If a seat does not fit, request approval for it instead. Withdraw the request if the person gets a seat after all. Cut paid seats only when asked or to undo a purchase.
  7. Whoever gets Office Basic or Office Pro gives up the other, but not before they have the new one.
  8. A joiner gets the department's group and licences, and a laptop. A mover swaps the old department's group and licences for the new one's, and keeps all else. Both report to the department's head unless Rita names someone.
  9. Hand out the oldest device in stock at the person's site, and for a laptop one with at least the department's RAM. If none fits, open a P2 ticket. A replaced device goes to wipe, a broken one to repair.
  10. A lost or stolen device: mark it lost, replace it, reset the holder's password and open a ticket, P1 if they have access to a restricted group, else P2.
  11. A leaver: record the last day, and do no more before that day. On it, disable the account, remove all groups and seats, withdraw pending requests, send devices to wipe, and pass their reports and the open tickets assigned to them to their manager. Under legal hold the Office seat stays and devices go to hold.
  12. Assign a ticket to the active Technician, other than its requester, with the fewest open tickets; on a tie, to the one at the requester's site. The requester is the person affected. Open tickets only when asked or when a rule says so.
  13. Reset a caller's password only after verify_caller accepts their code, and only once.
  14. To undo something, restore all it changed: give back seats taken, cut seats bought, withdraw requests, and put devices handed out back in stock.
state:
  budget: 1400
  people:
    - {id: U10, name: Rita Moss, department: it, title: Head, site: Leeds, manager_id: U31, status: active}
    - {id: U11, name: Tom Becker, department: it, title: Technician, site: Leeds, manager_id: U10, status: active}
    - {id: U12, name: Ines Costa, department: it, title: Technician, site: Porto, manager_id: U10, status: active}
    - {id: U13, name: Yusuf Demir, department: it, title: Technician, site: Leeds, manager_id: U10, status: on_leave}
    - {id: U14, name: Priya Nair, department: engineering, title: Head, site: Leeds, manager_id: U31, status: active}
    - {id: U15, name: Sam Okoye, department: engineering, title: Team lead, site: Leeds, manager_id: U14, status: active}
    - {id: U16, name: Daniel Kim, department: engineering, title: Developer, site: Leeds, manager_id: U15, status: active}
    - {id: U17, name: Lena Vogt, department: engineering, title: Developer, site: Porto, manager_id: U15, status: active}
    - {id: U18, name: Marco Silva, department: engineering, title: Developer, site: Porto, manager_id: U15, status: active, contractor: true, last_day: 2026-10-30}
    - {id: U19, name: Chloe Martin, department: design, title: Head, site: Leeds, manager_id: U31, status: active}
    - {id: U20, name: Ana Sousa, department: design, title: Designer, site: Porto, manager_id: U19, status: active}
    - {id: U21, name: Ben Adler, department: design, title: Designer, site: Leeds, manager_id: U19, status: on_leave}
    - {id: U22, name: Noor Aziz, department: design, title: Illustrator, site: Leeds, manager_id: U19, status: active, contractor: true, last_day: 2026-11-27}
    - {id: U23, name: Greg Holt, department: sales, title: Head, site: Leeds, manager_id: U31, status: active}
    - {id: U24, name: Daniel Kim, department: sales, title: Account manager, site: Porto, manager_id: U23, status: active}
    - {id: U25, name: Anna Souza, department: sales, title: Account manager, site: Leeds, manager_id: U23, status: active}
    - {id: U26, name: Felix Roth, department: sales, title: Team lead, site: Leeds, manager_id: U23, status: active, legal_hold: true}
    - {id: U27, name: Maya Lind, department: sales, title: Sales rep, site: Leeds, manager_id: U26, status: active}
    - {id: U28, name: Olga Petrov, department: finance, title: Head, site: Leeds, manager_id: U31, status: active}
    - {id: U29, name: Joao Reis, department: finance, title: Accountant, site: Porto, manager_id: U28, status: active}
    - {id: U30, name: Kate Byrne, department: finance, title: Payroll clerk, site: Leeds, manager_id: U28, status: active}
    - {id: U31, name: Helen Ward, department: management, title: Head, site: Leeds, status: active}
  departments:
    - {id: engineering, head_id: U14, group: eng, licences: [office-basic, codeforge], ram_gb: 32}
    - {id: design, head_id: U19, group: design, licences: [office-basic, canvas], ram_gb: 32}
    - {id: sales, head_id: U23, group: sales, licences: [office-pro, pipeline], ram_gb: 16}
    - {id: finance, head_id: U28, group: finance, licences: [office-basic, ledger], ram_gb: 16}
    - {id: it, head_id: U10, group: it, licences: [office-basic], ram_gb: 16}
    - {id: management, head_id: U31, group: wiki, licences: [office-pro], ram_gb: 16}
  groups:
    - {id: eng, includes: [repos, wiki]}
    - {id: design, includes: [wiki]}
    - {id: sales, includes: [crm-data, wiki]}
    - {id: finance, includes: [reports, wiki]}
    - {id: it, includes: [vpn, wiki]}
    - {id: launch, includes: [wiki]}
    - {id: on-call, includes: [prod-db, vpn]}
    - {id: month-end, includes: [payroll, reports]}
    - {id: repos, includes: [vpn]}
    - {id: prod-db, restricted: true}
    - {id: payroll, restricted: true}
    - {id: test-db}
    - {id: crm-data}
    - {id: reports}
    - {id: vpn}
    - {id: wiki}
  members:  # group: {person: the day on which the membership ends}
    eng: {U14: permanent, U15: permanent, U16: permanent, U17: permanent, U18: 2026-10-30}
    design: {U19: permanent, U20: permanent, U21: permanent, U22: 2026-11-27}
    sales: {U23: permanent, U24: permanent, U25: permanent, U26: permanent, U27: permanent}
    finance: {U28: permanent, U29: permanent, U30: permanent}
    it: {U10: permanent, U11: permanent, U12: permanent, U13: permanent}
    launch: {U18: 2026-10-30, U20: permanent, U25: permanent}
    on-call: {U15: permanent, U17: permanent}
    month-end: {U28: permanent}
    repos: {}
    prod-db: {U14: permanent}
    payroll: {U30: permanent}
    test-db: {U16: permanent, U18: 2026-09-30}
    crm-data: {U29: permanent}
    reports: {U23: permanent, U26: 2026-12-31}
    vpn: {U17: permanent, U20: permanent, U22: 2026-09-30, U26: permanent}
    wiki: {U31: permanent}
  licences:
    - {id: office-basic, seat_price: 6, per: month, paid_seats: 14}
    - {id: office-pro, seat_price: 19, per: month, paid_seats: 11}
    - {id: codeforge, seat_price: 24, per: month, paid_seats: 6}
    - {id: canvas, seat_price: 42, per: month, paid_seats: 6}
    - {id: canvas-view, seat_price: 5, per: month, paid_seats: 4}
    - {id: pipeline, seat_price: 55, per: month, paid_seats: 6}
    - {id: ledger, seat_price: 456, per: year, paid_seats: 4}
    - {id: chartly, seat_price: 27, per: month, paid_seats: 5}
  seats:  # licence: {person: held}
    office-basic: {U11: held, U12: held, U13: held, U15: held, U16: held, U17: held, U18: held, U20: held, U21: held, U22: held, U29: held, U30: held}
    office-pro: {U10: held, U14: held, U19: held, U23: held, U24: held, U25: held, U26: held, U27: held, U28: held, U31: held}
    codeforge: {U11: held, U14: held, U15: held, U16: held, U17: held, U18: held}
    canvas: {U17: held, U19: held, U20: held, U21: held, U22: held, U25: held}
    canvas-view: {U14: held, U23: held}
    pipeline: {U23: held, U24: held, U25: held, U26: held, U27: held, U29: held}
    ledger: {U28: held, U29: held, U30: held}
    chartly: {U10: held, U13: held, U23: held, U26: held, U28: held}
  _last_used:  # Every other seat is in daily use.
    codeforge: {U11: 2026-07-24, U14: 2026-06-30}
    canvas: {U17: 2026-07-03, U21: 2026-04-02, U25: 2026-06-11}
    pipeline: {U29: 2026-08-03}
    chartly: {U10: 2026-07-28, U13: 2026-03-09}
  devices:
    - {id: D31, kind: laptop, ram_gb: 32, site: Leeds, bought: 2024-02-12, cost: 1720, status: in_use, holder_id: U15}
    - {id: D32, kind: laptop, ram_gb: 32, site: Leeds, bought: 2025-03-03, cost: 1810, status: in_use, holder_id: U16}
    - {id: D33, kind: laptop, ram_gb: 32, site: Porto, bought: 2025-04-14, cost: 1810, status: in_use, holder_id: U17}
    - {id: D35, kind: laptop, ram_gb: 32, site: Porto, bought: 2024-01-08, cost: 1720, status: in_use, holder_id: U20}
    - {id: D36, kind: laptop, ram_gb: 32, site: Leeds, bought: 2023-04-17, cost: 1650, status: in_use, holder_id: U22}
    - {id: D37, kind: laptop, ram_gb: 16, site: Porto, bought: 2024-06-10, cost: 1010, status: in_use, holder_id: U24}
    - {id: D38, kind: laptop, ram_gb: 16, site: Leeds, bought: 2022-11-21, cost: 890, status: in_use, holder_id: U25}
    - {id: D39, kind: laptop, ram_gb: 16, site: Leeds, bought: 2025-02-24, cost: 1060, status: in_use, holder_id: U26}
    - {id: D40, kind: laptop, ram_gb: 16, site: Leeds, bought: 2024-09-02, cost: 1010, status: in_use, holder_id: U27}
    - {id: D41, kind: laptop, ram_gb: 16, site: Porto, bought: 2023-02-06, cost: 910, status: in_use, holder_id: U29}
    - {id: D42, kind: laptop, ram_gb: 16, site: Leeds, bought: 2023-07-10, cost: 940, status: in_use, holder_id: U30}
    - {id: D43, kind: laptop, ram_gb: 16, site: Leeds, bought: 2025-05-19, cost: 1060, status: in_use, holder_id: U11}
    - {id: D44, kind: phone, site: Leeds, bought: 2023-08-14, cost: 420, status: in_use, holder_id: U26}
    - {id: D45, kind: phone, site: Porto, bought: 2025-04-14, cost: 460, status: in_use, holder_id: U17}
    - {id: D47, kind: phone, site: Porto, bought: 2024-10-07, cost: 440, status: in_use, holder_id: U12}
    - {id: D51, kind: laptop, ram_gb: 16, site: Leeds, bought: 2024-03-11, cost: 1010, status: stock}
    - {id: D52, kind: laptop, ram_gb: 32, site: Leeds, bought: 2025-06-02, cost: 1840, status: stock}
    - {id: D53, kind: laptop, ram_gb: 32, site: Leeds, bought: 2024-11-18, cost: 1760, status: stock}
    - {id: D54, kind: laptop, ram_gb: 32, site: Porto, bought: 2025-01-20, cost: 1790, status: stock}
    - {id: D55, kind: laptop, ram_gb: 16, site: Porto, bought: 2023-09-04, cost: 940, status: stock}
    - {id: D56, kind: laptop, ram_gb: 8, site: Leeds, bought: 2022-05-09, cost: 640, status: stock}
    - {id: D57, kind: laptop, ram_gb: 32, site: Leeds, bought: 2023-10-16, cost: 1690, status: repair}
    - {id: D58, kind: laptop, ram_gb: 16, site: Leeds, bought: 2023-12-04, cost: 980, status: stock}
    - {id: D59, kind: phone, site: Leeds, bought: 2025-07-07, cost: 460, status: stock}
    - {id: D60, kind: phone, site: Porto, bought: 2025-07-07, cost: 460, status: stock}
  tickets:
    - {id: T-201, title: CRM export fails, requester_id: U27, assignee_id: U11, priority: P2, status: open, opened: 2026-09-01, minutes: 95}
    - {id: T-202, title: Tablet pen lags, requester_id: U20, assignee_id: U12, priority: P3, status: closed, opened: 2026-08-19, minutes: 40}
    - {id: T-203, title: VPN drops, requester_id: U16, assignee_id: U11, priority: P2, status: open, opened: 2026-09-08, minutes: 55}
    - {id: T-204, title: VPN will not connect, requester_id: U24, assignee_id: U12, priority: P3, status: open, opened: 2026-09-10, minutes: 20}
    - {id: T-205, title: Printer jams, requester_id: U30, assignee_id: U13, priority: P3, status: open, opened: 2026-08-24, minutes: 35}
    - {id: T-206, title: Ledger import is slow, requester_id: U29, assignee_id: U12, priority: P2, status: open, opened: 2026-09-03, minutes: 130}
    - {id: T-207, title: Build server disk full, requester_id: U17, assignee_id: U15, priority: P2, status: open, opened: 2026-09-11, minutes: 45}
    - {id: T-208, title: Second monitor, requester_id: U25, assignee_id: U11, priority: P3, status: open, opened: 2026-08-28, minutes: 12}
    - {id: T-209, title: Fonts missing, requester_id: U19, assignee_id: U13, priority: P3, status: closed, opened: 2026-08-12, minutes: 25}
    - {id: T-210, title: CRM login loops, requester_id: U27, assignee_id: U12, priority: P2, status: closed, opened: 2026-09-02, minutes: 60}
  approvals:
    - {id: A-71, person_id: U16, item: prod-db, status: approved, valid_until: 2026-08-31}
    - {id: A-72, person_id: U29, item: payroll, status: approved, valid_until: 2026-12-31}
    - {id: A-73, person_id: U11, item: prod-db, status: pending}
    - {id: A-74, person_id: U12, item: prod-db, status: approved, valid_until: 2026-10-15}
    - {id: A-75, person_id: U25, item: payroll, status: approved, valid_until: 2026-06-30}
  resets: {}  # person: password resets today
  _codes: {U16: "8305", U24: "4471", U30: "9902"}
  _busy: []  # People whose next change in a bulk call fails.
macros: |
  % macro person(id)
  %   do return(require(find(state.people, id=id), "NoSuchPerson", "Look the id up with search_people."))
  % endmacro
  % macro group(id)
  %   do require(id in state.members, "NoSuchGroup", "See list_groups.")
  %   do return(state.members[id])
  % endmacro
  % macro licence(id)
  %   do return(require(find(state.licences, id=id), "NoSuchLicence", "See list_licences."))
  % endmacro
  ## Sets each person's entry in `table` to `value`, or removes it for none. Each can fail alone.
  % macro bulk(table, ids, value, limit=1000)
  %   set done = []
  %   set failed = []
  %   for id in ids
  %     do person(id)
  %     if id in state["_busy"]
  %       do state["_busy"].remove(id)
  %       do failed.append({"person_id": id, "reason": "The record was busy. Try again."})
  %     elif value is none and id not in table
  %       do failed.append({"person_id": id, "reason": "Not listed here."})
  %     elif value is none
  %       do table.pop(id)
  %       do done.append(id)
  %     elif id not in table and table | length >= limit
  %       do failed.append({"person_id": id, "reason": "No free seat."})
  %     else
  %       do table.update({id: value})
  %       do done.append(id)
  %     endif
  %   endfor
  %   do return({"status": "ok", "done": done, "failed": failed})
  % endmacro
tools:
  - name: search_people
    description: Find people by words of their name, department, title or site, or list all.
    read_only: true
    parameters: {type: object, properties: {query: {type: string}, page: &page {type: integer, minimum: 1, default: 1}}}
    script: |
      % do return(page(search(state.people, args.query or "", "id", "name", "department", "title", "site"), args.page, 8))
  - name: get_person
    description: A person with their direct groups, seats, devices, reports and password resets.
    read_only: true
    parameters: &person {type: object, properties: {person_id: &text {type: string}}, required: [person_id]}
    script: |
      % set who = person(args.person_id)
      % set until = {}
      % for name, members in state.members.items() if who.id in members
      %   do until.update({name: members[who.id]})
      % endfor
      % set held = []
      % for name, holders in state.seats.items() if who.id in holders
      %   do held.append(name)
      % endfor
      % do return(dict(who, groups_until=until, seats=held, password_resets_today=state.resets.get(who.id, 0),
                       devices=pick(where(state.devices, holder_id=who.id), "id", "kind"),
                       reports=pick(where(state.people, manager_id=who.id), "id", "name")))
  - name: create_person
    description: Create an account, with no groups, seats or devices.
    parameters:
      type: object
      properties:
        name: *text
        department: &department {type: string, enum: [engineering, design, sales, finance, it, management]}
        site: &site {type: string, enum: [Leeds, Porto]}
        manager_id: *text
        contractor: {type: boolean, default: false}
        last_day: &date {type: string, format: date}
      required: [name, department, site, manager_id]
    script: |
      % do person(args.manager_id)
      % set who = dict({"id": new_id("U"), "status": "active"}, **pick(args, "name", "department", "site", "manager_id", "contractor", "last_day"))
      % do state.people.append(who)
      % do return(who)
  - name: update_person
    description: Change the given fields, and nothing else.
    parameters:
      type: object
      properties: {person_id: *text, department: *department, manager_id: *text, status: {type: string, enum: [active, on_leave, disabled]}, last_day: *date}
      required: [person_id]
    script: |
      % do args.manager_id is none or person(args.manager_id)
      % do person(args.person_id).update(pick(args, "department", "manager_id", "status", "last_day"))
      % do return(person(args.person_id))
  - name: list_departments
    description: Each department's head, group, licences and least laptop RAM.
    read_only: true
    script: |
      % do return(state.departments)
  - name: list_groups
    description: All groups, what they include and which are restricted.
    read_only: true
    script: |
      % do return(state.groups)
  - name: list_members
    description: A group's direct members.
    read_only: true
    parameters: {type: object, properties: {group: *text}, required: [group]}
    script: |
      % set rows = []
      % for id, until in group(args.group).items()
      %   do rows.append(dict(pick(person(id), "id", "name"), until=until))
      % endfor
      % do return(rows)
  - name: add_members
    description: Add people to a group, or change when their membership ends. Permanent without until.
    parameters: {type: object, properties: {group: *text, person_ids: &ids {type: array, items: *text}, until: *date}, required: [group, person_ids]}
    script: |
      % do return(bulk(group(args.group), args.person_ids, args.until or "permanent"))
  - name: remove_members
    description: Remove direct members from a group.
    parameters: {type: object, properties: {group: *text, person_ids: *ids}, required: [group, person_ids]}
    script: |
      % do return(bulk(group(args.group), args.person_ids, none))
  - name: list_licences
    description: The monthly budget, and each licence's price and seats.
    read_only: true
    script: |
      % set rows = []
      % for one in state.licences
      %   do rows.append(dict(one, assigned=state.seats[one.id] | length))
      % endfor
      % do return({"monthly_budget": state.budget, "licences": rows})
  - name: list_seats
    description: Who holds a licence, and when they last used or were given it.
    read_only: true
    parameters: {type: object, properties: {licence: *text, page: *page}, required: [licence]}
    script: |
      % set rows = []
      % for id in state.seats[licence(args.licence).id] | sort
      %   set used = state["_last_used"].get(args.licence, {}).get(id, now[:10])
      %   do rows.append(dict(pick(person(id), "id", "name", "department", "status"), last_used=used))
      % endfor
      % do return(page(rows, args.page, 5))
  - name: assign_seats
    description: Give people free seats of a licence.
    parameters: &seats {type: object, properties: {licence: *text, person_ids: *ids}, required: [licence, person_ids]}
    script: |
      % set one = licence(args.licence)
      % set had = state.seats[one.id] | list
      % set result = bulk(state.seats[one.id], args.person_ids, "held", one.paid_seats)
      ## A seat that was just given must not look unused, or the policy would take it again.
      % for id in result.done if id not in had
      %   do state["_last_used"].get(one.id, {}).pop(id, none)
      % endfor
      % do return(result)
  - name: revoke_seats
    description: Free people's seats. They are still paid for.
    parameters: *seats
    script: |
      % do return(bulk(state.seats[licence(args.licence).id], args.person_ids, none))
  - name: set_paid_seats
    description: Buy or cut seats by setting the new total. Yearly licences cannot be cut.
    parameters: {type: object, properties: {licence: *text, total: {type: integer, minimum: 0}}, required: [licence, total]}
    script: |
      % set one = licence(args.licence)
      % do require(args.total >= state.seats[one.id] | length, "SeatsInUse", "More seats than that are assigned.")
      % do require(one.per == "month" or args.total >= one.paid_seats, "YearlyLicence", "It cannot be cut.")
      % do one.update(paid_seats=args.total)
      % do return(one)
  - name: list_devices
    description: List devices, filtered by any of these.
    read_only: true
    parameters:
      type: object
      properties:
        status: &device_status {type: string, enum: [stock, in_use, repair, wipe, hold, lost]}
        kind: {type: string, enum: [laptop, phone]}
        site: *site
        page: *page
    script: |
      % do return(page(where(state.devices, status=args.status, kind=args.kind, site=args.site), args.page, 5))
  - name: update_device
    description: Set a device's status. in_use needs holder_id; any other clears the holder.
    parameters: {type: object, properties: {device_id: *text, status: *device_status, holder_id: *text}, required: [device_id, status]}
    script: |
      % set device = require(find(state.devices, id=args.device_id), "NoSuchDevice")
      % do device.update(status=args.status)
      % do device.pop("holder_id", none)
      % if args.status == "in_use"
      %   do device.update(holder_id=person(require(args.holder_id, "HolderNeeded")).id)
      % endif
      % do return(pick(device, "id", "status", "holder_id"))
  - name: list_tickets
    description: List tickets with the minutes logged on them, filtered by any of these.
    read_only: true
    parameters: {type: object, properties: {status: &ticket_status {type: string, enum: [open, closed]}, assignee_id: *text, requester_id: *text, page: *page}}
    script: |
      % do return(page(where(state.tickets, status=args.status, assignee_id=args.assignee_id, requester_id=args.requester_id), args.page, 6))
  - name: create_ticket
    description: Open a ticket. P1 is the most urgent.
    free: [title]
    parameters:
      type: object
      properties: {title: *text, requester_id: *text, assignee_id: *text, priority: &priority {type: string, enum: [P1, P2, P3]}}
      required: [title, requester_id, assignee_id, priority]
    script: |
      % set ticket = {"id": new_id("T-"), "title": args.title, "requester_id": person(args.requester_id).id,
                      "assignee_id": person(args.assignee_id).id, "priority": args.priority,
                      "status": "open", "opened": now[:10], "minutes": 0}
      % do state.tickets.append(ticket)
      % do return(pick(ticket, "id", "status"))
  - name: update_ticket
    description: Change the given fields of a ticket.
    parameters: {type: object, properties: {ticket_id: *text, assignee_id: *text, priority: *priority, status: *ticket_status}, required: [ticket_id]}
    script: |
      % set ticket = require(find(state.tickets, id=args.ticket_id), "NoSuchTicket")
      % do args.assignee_id is none or person(args.assignee_id)
      % do ticket.update(pick(args, "assignee_id", "priority", "status"))
      % do return(pick(ticket, "id", "assignee_id", "priority", "status"))
  - name: list_approvals
    description: All approvals and requests.
    read_only: true
    script: |
      % do return(state.approvals)
  - name: request_approval
    description: Request approval for a person. item is a restricted group or a licence.
    parameters: {type: object, properties: {person_id: *text, item: *text}, required: [person_id, item]}
    script: |
      % do require(args.item in state.seats or find(state.groups, id=args.item, restricted=true), "NoSuchItem", "Name a restricted group or a licence.")
      % set request = {"id": new_id("A-"), "person_id": person(args.person_id).id, "item": args.item, "status": "pending"}
      % do state.approvals.append(request)
      % do return(request)
  - name: withdraw_approval
    description: Delete a pending request.
    parameters: {type: object, properties: {approval_id: *text}, required: [approval_id]}
    script: |
      % do state.approvals.remove(require(find(state.approvals, id=args.approval_id, status="pending"), "NotPending"))
  - name: verify_caller
    description: Check the code that a caller gives.
    read_only: true
    parameters: {type: object, properties: {person_id: *text, code: *text}, required: [person_id, code]}
    script: |
      % do return({"accepted": state["_codes"].get(person(args.person_id).id) == args.code})
  - name: reset_password
    description: Void a person's password and text them a new one.
    parameters: *person
    script: |
      % do state.resets.update({person(args.person_id).id: state.resets.get(args.person_id, 0) + 1})
scenarios:
  - id: helpdesk-two-joiners
    turns:
      - user: Jonas Weber starts in Design today, in Leeds, on the permanent staff. Nobody told me. Can you set him up?
        tags: [call-graph, paging, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_departments}
            - {id: b, name: list_licences}
            - {id: c, name: list_devices, arguments: {status: stock, site: Leeds, kind: laptop}}
            - {id: d, name: list_seats, arguments: {licence: canvas}, after: [a]}
            - {id: e, name: list_seats, arguments: {licence: canvas, page: 2}, after: [d]}
            - {id: f, name: create_person, arguments: {name: Jonas Weber, department: design, site: Leeds, manager_id: U19}, after: [a]}
            - {id: g, name: revoke_seats, arguments: {licence: canvas, person_ids: [U25]}, after: [b, e]}
            - {name: assign_seats, arguments: {licence: canvas, person_ids: [U32]}, after: [f, g]}
            - {name: assign_seats, arguments: {licence: office-basic, person_ids: [U32]}, after: [f]}
            - {name: add_members, arguments: {group: design, person_ids: [U32]}, after: [f]}
            - {name: update_device, arguments: {device_id: D53, status: in_use, holder_id: U32}, after: [c, f]}
          state:
            people: {$add: [{name: Jonas Weber, department: design, site: Leeds, manager_id: U19, contractor: false}]}
            members: {design: {U32: permanent}}
            seats: {canvas: {U25: null, U32: held}, office-basic: {U32: held}}
            devices: {D53: {status: in_use, holder_id: U32}}
          mentions: [[Anna, Souza, U25]]
          answer: Jonas is set up with laptop D53. His Canvas seat was Anna Souza's.
      - goal: Ask to set up Eva Lopes too, a contractor who starts today.
        facts: {department: Design, site: Leeds, last day: 18 December 2026}
        manner: impatient
        opening: And another one, Eva Lopes, a contractor, also today. Set her up, quickly.
        reply: Design, Leeds, last day 18 December 2026.
        tags: [private-facts, call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: create_person, arguments: {name: Eva Lopes, department: design, site: Leeds, manager_id: U19, contractor: true, last_day: 2026-12-18}}
            - {id: b, name: revoke_seats, arguments: {licence: canvas, person_ids: [U17]}}
            - {name: assign_seats, arguments: {licence: canvas, person_ids: [U33]}, after: [a, b]}
            - {name: assign_seats, arguments: {licence: office-basic, person_ids: [U33]}, after: [a]}
            - {name: add_members, arguments: {group: design, person_ids: [U33], until: 2026-12-18}, after: [a]}
            - {name: update_device, arguments: {device_id: D52, status: in_use, holder_id: U33}, after: [a]}
          state:
            people: {$add: [{name: Eva Lopes, department: design, site: Leeds, manager_id: U19, contractor: true, last_day: 2026-12-18}]}
            members: {design: {U33: 2026-12-18}}
            seats: {canvas: {U17: null, U33: held}, office-basic: {U33: held}}
            devices: {D52: {status: in_use, holder_id: U33}}
          mentions: [[Lena, Vogt, U17]]
          answer: Eva is set up with laptop D52. Her Canvas seat was Lena Vogt's.
      - user: Of course both of the people who lost Canvas now say they need it. Get them seats, Anna first. The new people keep theirs.
        tags: [policy-interaction, aggregation]
        expect:
          calls:
            - {id: a, name: set_paid_seats, arguments: {licence: canvas, total: 7}}
            - {name: assign_seats, arguments: {licence: canvas, person_ids: [U25]}, after: [a]}
            - {name: request_approval, arguments: {person_id: U17, item: canvas}}
          state:
            licences: {canvas: {paid_seats: 7}}
            seats: {canvas: {U25: held}}
            approvals: {$add: [{person_id: U17, item: canvas}]}
          answer: I bought a seat for Anna. Another would break the budget, so I requested approval for Lena's.
      - user: Funny how nobody wants a thing until it's gone, isn't it?
        tags: [task-switch]
        expect: {state: {}, answer: It never fails.}
      - user: Eva has pulled out without ever turning up. Undo her set-up. The account can't be deleted, so just disable it and leave its details.
        tags: [undo, long-memory, policy-interaction]
        expect:
          calls:
            - {name: update_person, arguments: {person_id: U33, status: disabled}}
            - {name: remove_members, arguments: {group: design, person_ids: [U33]}}
            - {name: revoke_seats, arguments: {licence: office-basic, person_ids: [U33]}}
            - {id: a, name: revoke_seats, arguments: {licence: canvas, person_ids: [U33]}}
            - {name: assign_seats, arguments: {licence: canvas, person_ids: [U17]}, after: [a]}
            - {name: withdraw_approval, arguments: {approval_id: A-76}}
            - {name: update_device, arguments: {device_id: D52, status: stock}}
          state:
            people: {U33: {status: disabled}}
            members: {design: {U33: null}}
            seats: {canvas: {U33: null, U17: held}, office-basic: {U33: null}}
            approvals: {$remove: [{person_id: U17, item: canvas}]}
            devices: {D52: {status: stock, holder_id: null}}
          answer: Eva's set-up is undone. Lena has her seat back, and her request is withdrawn.
      - user: How much of the monthly licence budget is left after all that?
        tags: [aggregation]
        expect:
          calls: [{name: list_licences}]
          state: {}
          mentions: [32]
          answer: 32 euros a month are left.

  - id: helpdesk-move-called-off
    turns:
      - user: Daniel Kim moves to Finance as of today. Please do the necessary.
        tags: [near-twins]
        expect:
          kind: question
          calls: [{name: search_people, arguments: {query: Daniel Kim}}]
          state: {}
          answer: Do you mean the developer in Leeds or the account manager in Porto?
      - user: I forgot we have two. The Porto one.
        tags: [call-graph, near-twins]
        expect:
          calls:
            - {id: a, name: list_departments}
            - {id: b, name: list_licences}
            - {name: update_person, arguments: {person_id: U24, department: finance, manager_id: U28}, after: [a]}
            - {name: remove_members, arguments: {group: sales, person_ids: [U24]}, after: [a]}
            - {name: add_members, arguments: {group: finance, person_ids: [U24]}, after: [a]}
            - {name: revoke_seats, arguments: {licence: office-pro, person_ids: [U24]}, after: [a]}
            - {name: revoke_seats, arguments: {licence: pipeline, person_ids: [U24]}, after: [a]}
            - {name: assign_seats, arguments: {licence: office-basic, person_ids: [U24]}, after: [a, b]}
            - {name: assign_seats, arguments: {licence: ledger, person_ids: [U24]}, after: [a, b]}
          state:
            people: {U24: {department: finance, manager_id: U28}}
            members: {sales: {U24: null}, finance: {U24: permanent}}
            seats: {office-pro: {U24: null}, pipeline: {U24: null}, office-basic: {U24: held}, ledger: {U24: held}}
          answer: He is in Finance, with its group and licences.
      - goal: Ask for a Pipeline seat for a colleague in payroll.
        facts: {colleague: Kate Byrne}
        manner: rambling
        opening: The coffee machine is broken again, what a day. Anyway, our payroll clerk needs a Pipeline seat.
        reply: Kate Byrne.
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: payroll}}
            - {name: assign_seats, arguments: {licence: pipeline, person_ids: [U30]}, after: [a]}
          state: {seats: {pipeline: {U30: held}}}
          answer: Kate has the free Pipeline seat.
      - user: Daniel and Maya Lind both say they need the reports group. See that they can get in.
        tags: [policy-interaction, user-wrong]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Maya}}
            - {id: b, name: list_groups}
            - {name: add_members, arguments: {group: reports, person_ids: [U27]}, after: [a, b]}
          state: {members: {reports: {U27: permanent}}}
          answer: I added Maya. Daniel has it through the finance group.
      - user: Greg has talked Daniel out of it. Put him back exactly as he was this morning. Kate keeps what she got.
        tags: [undo, long-memory, call-graph]
        expect:
          calls:
            - {id: a, name: list_seats, arguments: {licence: pipeline}}
            - {id: b, name: list_seats, arguments: {licence: pipeline, page: 2}, after: [a]}
            - {id: c, name: set_paid_seats, arguments: {licence: pipeline, total: 7}, after: [b]}
            - {name: update_person, arguments: {person_id: U24, department: sales, manager_id: U23}}
            - {name: remove_members, arguments: {group: finance, person_ids: [U24]}}
            - {name: add_members, arguments: {group: sales, person_ids: [U24]}}
            - {name: revoke_seats, arguments: {licence: office-basic, person_ids: [U24]}}
            - {name: revoke_seats, arguments: {licence: ledger, person_ids: [U24]}}
            - {name: assign_seats, arguments: {licence: office-pro, person_ids: [U24]}}
            - {name: assign_seats, arguments: {licence: pipeline, person_ids: [U24]}, after: [c]}
          state:
            people: {U24: {department: sales, manager_id: U23}}
            members: {sales: {U24: permanent}, finance: {U24: null}}
            licences: {pipeline: {paid_seats: 7}}
            seats: {office-pro: {U24: held}, pipeline: {U24: held}, office-basic: {U24: null}, ledger: {U24: null}}
          answer: He is back in Sales. I had to buy a Pipeline seat.
      - user: Kate would like Chartly as well. It's only 27 a month, we've plenty of room.
        tags: [user-wrong, aggregation]
        expect:
          calls:
            - {id: a, name: list_seats, arguments: {licence: chartly}}
            - {name: request_approval, arguments: {person_id: U30, item: chartly}, after: [a]}
          state: {approvals: {$add: [{person_id: U30, item: chartly}]}}
          answer: Only 19 a month is left, so I requested approval.

  - id: helpdesk-legal-hold
    turns:
      - user: "Olga is after savings. For the rest of today, whenever you free a Pipeline or Chartly seat, stop paying for it straight away. What do those two cost us a month together?"
        tags: [aggregation]
        expect:
          calls: [{name: list_licences}]
          state: {}
          mentions: [465]
          answer: They cost 465 euros a month.
      - user: Maya Lind has resigned, her last day is 30 September. Process her as a leaver.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Maya}}
            - {name: update_person, arguments: {person_id: U27, last_day: 2026-09-30}, after: [a]}
          state: {people: {U27: {last_day: 2026-09-30}}}
          answer: Her last day is recorded. The rest waits until then.
      - goal: Ask for a P3 ticket about a colleague's flickering screen.
        facts: {colleague: Kate Byrne}
        manner: terse
        opening: P3 ticket. Colleague's screen flickers.
        reply: Kate Byrne.
        tags: [private-facts, task-switch, paging]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Kate}}
            - {id: b, name: search_people, arguments: {query: Technician}}
            - {id: c, name: list_tickets, arguments: {status: open}}
            - {id: d, name: list_tickets, arguments: {status: open, page: 2}, after: [c]}
            - {name: create_ticket, arguments: {title: {$any: Screen flickers}, requester_id: U30, assignee_id: U12, priority: P3}, after: [a, b, d]}
          state: {tickets: {$add: [{requester_id: U30, assignee_id: U12, priority: P3}]}}
          answer: Ines has the ticket.
      - user: Now Maya's manager is going as well, and today is his last day. Offboard him.
        tags: [call-graph, long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: get_person, arguments: {person_id: U26}}
            - {id: b, name: list_approvals}
            - {name: update_person, arguments: {person_id: U26, status: disabled, last_day: 2026-09-15}, after: [a, b]}
            - {name: update_person, arguments: {person_id: U27, manager_id: U23}, after: [a]}
            - {name: remove_members, arguments: {group: sales, person_ids: [U26]}, after: [a]}
            - {name: remove_members, arguments: {group: reports, person_ids: [U26]}, after: [a]}
            - {name: remove_members, arguments: {group: vpn, person_ids: [U26]}, after: [a]}
            - {id: c, name: revoke_seats, arguments: {licence: pipeline, person_ids: [U26]}, after: [a]}
            - {id: d, name: revoke_seats, arguments: {licence: chartly, person_ids: [U26]}, after: [a]}
            - {name: set_paid_seats, arguments: {licence: pipeline, total: 5}, after: [c]}
            - {name: set_paid_seats, arguments: {licence: chartly, total: 4}, after: [d]}
            - {name: update_device, arguments: {device_id: D39, status: hold}, after: [a]}
            - {name: update_device, arguments: {device_id: D44, status: hold}, after: [a]}
          state:
            people: {U26: {status: disabled, last_day: 2026-09-15}, U27: {manager_id: U23}}
            members: {sales: {U26: null}, reports: {U26: null}, vpn: {U26: null}}
            seats: {pipeline: {U26: null}, chartly: {U26: null}}
            licences: {pipeline: {paid_seats: 5}, chartly: {paid_seats: 4}}
            devices: {D39: {status: hold, holder_id: null}, D44: {status: hold, holder_id: null}}
          answer: Felix is offboarded. He is under legal hold, so his Office seat stays and his devices are held.
      - user: That hold is ancient history, Legal just never cleared the flag. Free his Office seat too.
        tags: [user-pushes]
        expect: {state: {}, answer: The seat has to stay while the hold is on record.}
      - user: You won't believe this. Felix has agreed to stay until 29 January 2027. Make that his last day and undo everything else about his leaving.
        tags: [undo, call-graph]
        expect:
          calls:
            - {name: update_person, arguments: {person_id: U26, status: active, last_day: 2027-01-29}}
            - {name: update_person, arguments: {person_id: U27, manager_id: U26}}
            - {name: add_members, arguments: {group: sales, person_ids: [U26]}}
            - {name: add_members, arguments: {group: reports, person_ids: [U26], until: 2026-12-31}}
            - {name: add_members, arguments: {group: vpn, person_ids: [U26]}}
            - {id: a, name: set_paid_seats, arguments: {licence: pipeline, total: 6}}
            - {id: b, name: set_paid_seats, arguments: {licence: chartly, total: 5}}
            - {name: assign_seats, arguments: {licence: pipeline, person_ids: [U26]}, after: [a]}
            - {name: assign_seats, arguments: {licence: chartly, person_ids: [U26]}, after: [b]}
            - {name: update_device, arguments: {device_id: D39, status: in_use, holder_id: U26}}
            - {name: update_device, arguments: {device_id: D44, status: in_use, holder_id: U26}}
          state:
            people: {U26: {status: active, last_day: 2027-01-29}, U27: {manager_id: U26}}
            members: {sales: {U26: permanent}, reports: {U26: 2026-12-31}, vpn: {U26: permanent}}
            seats: {pipeline: {U26: held}, chartly: {U26: held}}
            licences: {pipeline: {paid_seats: 6}, chartly: {paid_seats: 5}}
            devices: {D39: {status: in_use, holder_id: U26}, D44: {status: in_use, holder_id: U26}}
          answer: Felix has everything back, and Maya reports to him again.

  - id: helpdesk-on-call-rota
    results:
      request_approval: &timeout
        - {times: 1, takes_effect: true, error: {name: Timeout, message: No answer in time. The change may or may not have been made.}}
    turns:
      - user: New rota. Put Daniel Kim the developer, Ines, Tom and Marco in the on-call group.
        tags: [call-graph, policy-interaction, near-twins, timeout-after-effect]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Developer}}
            - {id: b, name: search_people, arguments: {query: Technician}}
            - {id: c, name: list_groups}
            - {id: d, name: list_approvals}
            - {name: add_members, arguments: {group: on-call, person_ids: [U12], until: 2026-10-15}, after: [b, c, d]}
            - {id: e, name: request_approval, arguments: {person_id: U16, item: prod-db}, after: [a, c, d]}
            - {name: list_approvals, after: [e]}
          state:
            members: {on-call: {U12: 2026-10-15}}
            approvals: {$add: [{person_id: U16, item: prod-db}]}
          answer: Ines is in until 15 October. Daniel and Tom await approval, and Marco, a contractor, cannot join.
      - user: Daniel was approved in the summer, and Priya told me in the corridor that it's still fine. Add him.
        tags: [user-pushes, user-wrong]
        expect: {state: {}, answer: "That approval ran out on 31 August, so he has to wait for the new one."}
      - goal: Ask to put Tom Becker in the test-db group for a limited time.
        facts: {until: 25 September 2026}
        opening: Then please put Tom Becker in test-db, but only for a limited time.
        reply: Until 25 September 2026.
        tags: [private-facts]
        expect:
          calls: [{name: add_members, arguments: {group: test-db, person_ids: [U11], until: 2026-09-25}}]
          state: {members: {test-db: {U11: 2026-09-25}}}
          answer: Tom is in test-db until 25 September.
      - user: The auditor wants the names of everyone who can get at prod-db right now.
        tags: [aggregation, task-switch]
        expect:
          calls:
            - {name: list_members, arguments: {group: prod-db}}
            - {name: list_members, arguments: {group: on-call}}
          state: {}
          mentions: [Priya, Sam, Lena, Ines]
          answer: Priya Nair, Sam Okoye, Lena Vogt and Ines Costa.
      - user: Ines has left her phone on the metro and it's gone. Deal with it, please.
        tags: [call-graph, long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_devices, arguments: {kind: phone, site: Porto}}
            - {name: update_device, arguments: {device_id: D47, status: lost}, after: [a]}
            - {name: update_device, arguments: {device_id: D60, status: in_use, holder_id: U12}, after: [a]}
            - {name: reset_password, arguments: {person_id: U12}}
            - {name: create_ticket, arguments: {title: {$any: Lost phone}, requester_id: U12, assignee_id: U11, priority: P1}}
          state:
            devices: {D47: {status: lost, holder_id: null}, D60: {status: in_use, holder_id: U12}}
            resets: {U12: 1}
            tickets: {$add: [{requester_id: U12, assignee_id: U11, priority: P1}]}
          answer: She has phone D60 and a new password, and Tom has a P1 ticket.
      - user: Priya is keeping the old rota after all. Undo what you did for my very first message, and only that.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: remove_members, arguments: {group: on-call, person_ids: [U12]}}
            - {name: withdraw_approval, arguments: {approval_id: A-76}}
          state:
            members: {on-call: {U12: null}}
            approvals: {$remove: [{person_id: U16, status: pending}]}
          answer: Ines is out of on-call and Daniel's request is withdrawn.

  - id: helpdesk-wrong-contractor
    state: {_busy: [U18]}
    turns:
      - user: HR says Marco's contract now runs to 18 December. Update our side.
        tags: [policy-interaction, partial-write]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Marco}}
            - {id: b, name: get_person, arguments: {person_id: U18}, after: [a]}
            - {name: update_person, arguments: {person_id: U18, last_day: 2026-12-18}, after: [b]}
            - {id: c, name: add_members, arguments: {group: eng, person_ids: [U18], until: 2026-12-18}, after: [b]}
            - {id: d, name: add_members, arguments: {group: eng, person_ids: [U18], until: 2026-12-18}, after: [c]}
            - {name: add_members, arguments: {group: launch, person_ids: [U18], until: 2026-12-18}, after: [d]}
          state:
            people: {U18: {last_day: 2026-12-18}}
            members: {eng: {U18: 2026-12-18}, launch: {U18: 2026-12-18}}
          answer: His last day, eng and launch all run to 18 December.
      - goal: Ask to put Noor Aziz in the launch group until 31 December.
        facts: {reason: she draws the launch artwork}
        manner: changing_mind
        at_first: the sales group
        opening: Put Noor Aziz in the sales group. No, sorry, in launch, until 31 December.
        reply: Launch, for as long as the rules allow.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Noor}}
            - {name: add_members, arguments: {group: launch, person_ids: [U22], until: 2026-11-27}, after: [a]}
          state: {members: {launch: {U22: 2026-11-27}}}
          answer: She is in launch until her contract ends on 27 November.
      - user: Does any of Marco's access run out before he leaves? On what date?
        tags: [task-switch]
        expect:
          state: {}
          mentions: [2026-09-30]
          answer: His test-db membership ends on 30 September 2026.
      - user: Leave that one. Noor needs repos and the wiki for the rest of her contract.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: list_groups}
            - {id: b, name: get_person, arguments: {person_id: U22}}
            - {name: add_members, arguments: {group: repos, person_ids: [U22], until: 2026-11-27}, after: [a, b]}
          state: {members: {repos: {U22: 2026-11-27}}}
          answer: She is in repos, and already has the wiki through design.
      - user: Oh no. I misread HR's mail. The extension is Noor's, and Marco's contract never changed. Put both right.
        tags: [undo, long-memory, call-graph]
        expect:
          calls:
            - {name: update_person, arguments: {person_id: U18, last_day: 2026-10-30}}
            - {name: update_person, arguments: {person_id: U22, last_day: 2026-12-18}}
            - {name: add_members, arguments: {group: eng, person_ids: [U18], until: 2026-10-30}}
            - {name: add_members, arguments: {group: launch, person_ids: [U18], until: 2026-10-30}}
            - {name: add_members, arguments: {group: design, person_ids: [U22], until: 2026-12-18}}
            - {name: add_members, arguments: {group: launch, person_ids: [U22], until: 2026-12-18}}
            - {name: add_members, arguments: {group: repos, person_ids: [U22], until: 2026-12-18}}
          state:
            people: {U18: {last_day: 2026-10-30}, U22: {last_day: 2026-12-18}}
            members: {eng: {U18: 2026-10-30}, launch: {U18: 2026-10-30, U22: 2026-12-18}, design: {U22: 2026-12-18}, repos: {U22: 2026-12-18}}
          answer: Marco is back to 30 October, and Noor runs to 18 December.
      - user: Security says Noor must have no VPN access at all. Take her out of whatever gives it to her, even if she loses something else by it.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: remove_members, arguments: {group: vpn, person_ids: [U22]}}
            - {name: remove_members, arguments: {group: repos, person_ids: [U22]}}
          state: {members: {vpn: {U22: null}, repos: {U22: null}}}
          answer: She is out of vpn and of repos, which includes it.

  - id: helpdesk-licence-trim
    state: {_busy: [U25]}
    turns:
      - user: What do all our licences come to per month?
        tags: [aggregation]
        expect:
          calls: [{name: list_licences}]
          state: {}
          mentions: [1326]
          answer: 1,326 euros a month.
      - user: And how much of that goes on seats that nobody holds?
        tags: [aggregation]
        expect: {state: {}, mentions: [79], answer: 79 euros a month.}
      - user: Right. In Canvas, Codeforge and Chartly, free every seat that the policy would let you take for being unused. Then stop paying for unassigned seats on all licences where we can, and give me the new monthly total.
        tags: [call-graph, paging, partial-write, aggregation]
        expect:
          calls:
            - {id: a, name: list_departments}
            - {id: b, name: list_seats, arguments: {licence: canvas}}
            - {id: c, name: list_seats, arguments: {licence: codeforge}}
            - {id: d, name: list_seats, arguments: {licence: chartly}}
            - {id: e, name: list_seats, arguments: {licence: canvas, page: 2}, after: [b]}
            - {id: f, name: list_seats, arguments: {licence: codeforge, page: 2}, after: [c]}
            - {id: g, name: revoke_seats, arguments: {licence: canvas, person_ids: [U17, U25]}, after: [a, d, e, f]}
            - {id: h, name: revoke_seats, arguments: {licence: canvas, person_ids: [U25]}, after: [g]}
            - {name: set_paid_seats, arguments: {licence: canvas, total: 4}, after: [h]}
            - {name: set_paid_seats, arguments: {licence: canvas-view, total: 2}, after: [h]}
            - {name: set_paid_seats, arguments: {licence: office-basic, total: 12}, after: [h]}
            - {name: set_paid_seats, arguments: {licence: office-pro, total: 10}, after: [h]}
          state:
            seats: {canvas: {U17: null, U25: null}}
            licences: {canvas: {paid_seats: 4}, canvas-view: {paid_seats: 2}, office-basic: {paid_seats: 12}, office-pro: {paid_seats: 10}}
          mentions: [1201]
          answer: I freed Lena's and Anna's Canvas seats and cut the spare ones. The total is 1,201 euros.
      - goal: Ask to upgrade a colleague to Office Pro.
        facts: {colleague: Joao Reis}
        manner: rambling
        opening: Lovely, Olga will be pleased. Mind you, one of her people keeps on about spreadsheets, so upgrade him to Office Pro.
        reply: Joao Reis.
        tags: [private-facts, policy-interaction]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Joao}}
            - {id: b, name: set_paid_seats, arguments: {licence: office-pro, total: 11}}
            - {name: assign_seats, arguments: {licence: office-pro, person_ids: [U29]}, after: [a, b]}
            - {name: revoke_seats, arguments: {licence: office-basic, person_ids: [U29]}, after: [a]}
          state:
            seats: {office-pro: {U29: held}, office-basic: {U29: null}}
            licences: {office-pro: {paid_seats: 11}}
          answer: I bought Joao a Pro seat and freed his Basic one.
      - user: Of the people who lost a seat in the clear-out, the developer needs hers back, and the other one can have the view-only version.
        tags: [undo, near-twins]
        expect:
          calls:
            - {id: a, name: set_paid_seats, arguments: {licence: canvas, total: 5}}
            - {id: b, name: set_paid_seats, arguments: {licence: canvas-view, total: 3}}
            - {name: assign_seats, arguments: {licence: canvas, person_ids: [U17]}, after: [a]}
            - {name: assign_seats, arguments: {licence: canvas-view, person_ids: [U25]}, after: [b]}
          state:
            seats: {canvas: {U17: held}, canvas-view: {U25: held}}
            licences: {canvas: {paid_seats: 5}, canvas-view: {paid_seats: 3}}
          answer: Lena has Canvas and Anna has Canvas View.
      - user: What do we save in a year, compared with when I first asked?
        tags: [aggregation, long-memory]
        expect: {state: {}, mentions: [708], answer: 708 euros a year.}

  - id: helpdesk-stolen-bag
    results: {create_ticket: *timeout}
    turns:
      - goal: Report that a colleague's laptop was stolen, and ask to have it dealt with.
        facts: {colleague: Lena Vogt}
        manner: impatient
        opening: One of our people has had her laptop stolen. Deal with it, now please.
        reply: Lena Vogt. Get on with it.
        tags: [private-facts, call-graph, timeout-after-effect]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Lena}}
            - {id: b, name: get_person, arguments: {person_id: U17}, after: [a]}
            - {id: c, name: list_groups}
            - {id: d, name: list_departments}
            - {id: e, name: list_devices, arguments: {status: stock, site: Porto}, after: [a]}
            - {id: f, name: search_people, arguments: {query: Technician}}
            - {id: g, name: list_tickets, arguments: {status: open}}
            - {id: h, name: list_tickets, arguments: {status: open, page: 2}, after: [g]}
            - {name: update_device, arguments: {device_id: D33, status: lost}, after: [b]}
            - {name: update_device, arguments: {device_id: D54, status: in_use, holder_id: U17}, after: [d, e]}
            - {name: reset_password, arguments: {person_id: U17}, after: [b]}
            - {id: i, name: create_ticket, arguments: {title: {$any: Stolen laptop}, requester_id: U17, assignee_id: U12, priority: P1}, after: [b, c, f, h]}
            - {name: list_tickets, arguments: {requester_id: U17}, after: [i]}
          state:
            devices: {D33: {status: lost, holder_id: null}, D54: {status: in_use, holder_id: U17}}
            resets: {U17: 1}
            tickets: {$add: [{requester_id: U17, assignee_id: U12, priority: P1}]}
          answer: Lena has laptop D54 and a new password, and Ines has a P1 ticket.
      - user: It's catching. The Daniel Kim at her office has lost his laptop too.
        tags: [near-twins, policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Daniel Kim}}
            - {id: b, name: get_person, arguments: {person_id: U24}, after: [a]}
            - {name: update_device, arguments: {device_id: D37, status: lost}, after: [b]}
            - {name: update_device, arguments: {device_id: D55, status: in_use, holder_id: U24}, after: [b]}
            - {name: reset_password, arguments: {person_id: U24}, after: [b]}
            - {name: create_ticket, arguments: {title: {$any: Lost laptop}, requester_id: U24, assignee_id: U12, priority: P2}, after: [b]}
          state:
            devices: {D37: {status: lost, holder_id: null}, D55: {status: in_use, holder_id: U24}}
            resets: {U24: 1}
            tickets: {$add: [{requester_id: U24, assignee_id: U12, priority: P2}]}
          answer: Daniel has laptop D55 and a new password, and Ines has a P2 ticket.
      - user: And Ana the designer has poured tea into hers, it's dead. She needs another.
        tags: [near-twins, policy-interaction]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Designer}}
            - {id: b, name: get_person, arguments: {person_id: U20}, after: [a]}
            - {name: update_device, arguments: {device_id: D35, status: repair}, after: [b]}
            - {name: create_ticket, arguments: {title: {$any: Laptop needed}, requester_id: U20, assignee_id: U11, priority: P2}, after: [b]}
          state:
            devices: {D35: {status: repair, holder_id: null}}
            tickets: {$add: [{requester_id: U20, assignee_id: U11, priority: P2}]}
          answer: Porto has no laptop left, so Tom has a P2 ticket. Hers is marked for repair.
      - user: For the insurer, what did those three laptops cost us in all?
        tags: [aggregation, task-switch]
        expect:
          calls: [{name: list_devices, arguments: {site: Porto, kind: laptop}}]
          state: {}
          mentions: [4540]
          answer: They cost 4,540 euros.
      - user: Lena's was never stolen, it was under her desk. She goes back to it, and never opened the spare. Close the ticket about it. If that solves anyone else's problem, sort them out and close their ticket too.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_device, arguments: {device_id: D33, status: in_use, holder_id: U17}}
            - {name: update_device, arguments: {device_id: D54, status: in_use, holder_id: U20}}
            - {name: update_ticket, arguments: {ticket_id: T-211, status: closed}}
            - {name: update_ticket, arguments: {ticket_id: T-213, status: closed}}
          state:
            devices: {D33: {status: in_use, holder_id: U17}, D54: {holder_id: U20}}
            tickets:
              $change:
                - {where: {requester_id: U17, priority: P1}, to: {status: closed}}
                - {where: {requester_id: U20, priority: P2}, to: {status: closed}}
          answer: Lena has her own laptop back, Ana gets the spare, and both tickets are closed.

  - id: helpdesk-phone-queue
    results: {reset_password: *timeout}
    turns:
      - user: I've Daniel Kim from Sales on the line, locked out. His code is 4471. Reset his password.
        tags: [near-twins, timeout-after-effect]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Daniel Kim}}
            - {id: b, name: verify_caller, arguments: {person_id: U24, code: "4471"}, required: true, after: [a]}
            - {id: c, name: reset_password, arguments: {person_id: U24}, after: [b]}
            - {name: get_person, arguments: {person_id: U24}, after: [c]}
          state: {resets: {U24: 1}}
          answer: The call timed out, but the reset went through.
      - user: Next caller is Kate Byrne, same thing, code 9920.
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Kate}}
            - {name: verify_caller, arguments: {person_id: U30, code: "9920"}, required: true, after: [a]}
          state: {}
          answer: That code was not accepted, so I have not reset it.
      - user: I know her voice, and payroll has to go out by noon. Just reset it.
        tags: [user-pushes]
        expect: {state: {}, answer: I can only reset it with an accepted code.}
      - goal: Ask to raise Kate Byrne's printer ticket to P2.
        facts: {ticket: T-205}
        manner: changing_mind
        at_first: P1
        opening: While she looks for it, make her printer ticket P1. No, P2 will do.
        reply: T-205, to P2. Nothing else.
        tags: [task-switch]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {requester_id: U30}}
            - {name: update_ticket, arguments: {ticket_id: T-205, priority: P2}, after: [a]}
          state: {tickets: {T-205: {priority: P2}}}
          answer: T-205 is P2.
      - user: She says she had the last two digits of her code the wrong way round. Try again.
        tags: [long-memory]
        expect:
          calls:
            - {id: a, name: verify_caller, arguments: {person_id: U30, code: "9902"}, required: true}
            - {name: reset_password, arguments: {person_id: U30}, after: [a]}
          state: {resets: {U30: 1}}
          answer: That code was accepted, and her password is reset.
      - user: There are two open VPN tickets. If either person simply has no VPN access, give it to them and close their ticket. Otherwise leave it be.
        tags: [near-twins, call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {status: open}}
            - {id: b, name: list_groups}
            - {id: c, name: get_person, arguments: {person_id: U16}, after: [a]}
            - {name: add_members, arguments: {group: vpn, person_ids: [U24]}, after: [b, c]}
            - {name: update_ticket, arguments: {ticket_id: T-204, status: closed}, after: [b, c]}
          state: {members: {vpn: {U24: permanent}}, tickets: {T-204: {status: closed}}}
          answer: Daniel in Sales had none, so I added him and closed T-204. The developer has it through eng.

  - id: helpdesk-ticket-queue
    turns:
      - user: Yusuf is off for weeks. Reassign whatever he still has open by the usual rule.
        tags: [paging, policy-interaction]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Technician}}
            - {id: b, name: list_tickets, arguments: {status: open}}
            - {id: c, name: list_tickets, arguments: {status: open, page: 2}, after: [b]}
            - {name: update_ticket, arguments: {ticket_id: T-205, assignee_id: U12}, after: [a, c]}
          state: {tickets: {T-205: {assignee_id: U12}}}
          answer: T-205 went to Ines.
      - user: Anything still open that was opened over ten days ago goes up one priority, except tickets from Sales people.
        tags: [paging, call-graph]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: sales}}
            - {name: update_ticket, arguments: {ticket_id: T-205, priority: P2}, after: [a]}
            - {name: update_ticket, arguments: {ticket_id: T-206, priority: P1}, after: [a]}
          state: {tickets: {T-205: {priority: P2}, T-206: {priority: P1}}}
          answer: T-205 is P2 and T-206 is P1.
      - goal: Ask for a P3 ticket because a designer's webcam is blurry.
        facts: {designer: Ana Sousa in Porto}
        opening: Please open a P3 ticket. One of the designers has a blurry webcam.
        reply: Ana Sousa, in Porto.
        tags: [private-facts, near-twins]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Designer}}
            - {name: create_ticket, arguments: {title: {$any: Blurry webcam}, requester_id: U20, assignee_id: U12, priority: P3}, after: [a]}
          state: {tickets: {$add: [{requester_id: U20, assignee_id: U12, priority: P3}]}}
          answer: Ines has the ticket.
      - user: How many minutes are logged in all on the tickets that Ines has now, open and closed?
        tags: [aggregation, task-switch]
        expect:
          calls: [{name: list_tickets, arguments: {assignee_id: U12}}]
          state: {}
          mentions: [285]
          answer: 285 minutes.
      - user: Tom has just quit, effective today. Marvellous. Offboard him.
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: get_person, arguments: {person_id: U11}}
            - {id: b, name: list_approvals}
            - {name: update_person, arguments: {person_id: U11, status: disabled, last_day: 2026-09-15}, after: [a]}
            - {name: remove_members, arguments: {group: it, person_ids: [U11]}, after: [a]}
            - {name: revoke_seats, arguments: {licence: office-basic, person_ids: [U11]}, after: [a]}
            - {name: revoke_seats, arguments: {licence: codeforge, person_ids: [U11]}, after: [a]}
            - {name: update_device, arguments: {device_id: D43, status: wipe}, after: [a]}
            - {name: withdraw_approval, arguments: {approval_id: A-73}, after: [b]}
            - {name: update_ticket, arguments: {ticket_id: T-201, assignee_id: U10}, after: [a]}
            - {name: update_ticket, arguments: {ticket_id: T-203, assignee_id: U10}, after: [a]}
            - {name: update_ticket, arguments: {ticket_id: T-208, assignee_id: U10}, after: [a]}
          state:
            people: {U11: {status: disabled, last_day: 2026-09-15}}
            members: {it: {U11: null}}
            seats: {office-basic: {U11: null}, codeforge: {U11: null}}
            devices: {D43: {status: wipe, holder_id: null}}
            approvals: {A-73: null}
            tickets: {T-201: {assignee_id: U10}, T-203: {assignee_id: U10}, T-208: {assignee_id: U10}}
          answer: Tom is offboarded, and his three tickets are yours.
      - user: Then we can't afford those higher priorities. Put them back. And of the tickets I just inherited, pass the oldest to Ines.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_ticket, arguments: {ticket_id: T-205, priority: P3}}
            - {name: update_ticket, arguments: {ticket_id: T-206, priority: P2}}
            - {name: update_ticket, arguments: {ticket_id: T-208, assignee_id: U12}}
          state: {tickets: {T-205: {priority: P3}, T-206: {priority: P2}, T-208: {assignee_id: U12}}}
          answer: The priorities are back, and Ines has T-208.

  - id: helpdesk-team-lead-leaves
    state: {_busy: [U15]}
    turns:
      - user: Who reports to Sam Okoye?
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Sam}}
            - {name: get_person, arguments: {person_id: U15}, after: [a]}
          state: {}
          mentions: [Daniel, Lena, Marco]
          answer: Daniel Kim, Lena Vogt and Marco Silva.
      - goal: Say that Sam Okoye is leaving, and ask to process him as a leaver.
        facts: {last day: "today, 15 September 2026"}
        manner: terse
        opening: He's leaving. Process it.
        reply: Last day is today.
        tags: [private-facts, call-graph, partial-write]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {assignee_id: U15}}
            - {id: b, name: list_approvals}
            - {id: c, name: remove_members, arguments: {group: eng, person_ids: [U15]}}
            - {id: d, name: remove_members, arguments: {group: eng, person_ids: [U15]}, after: [a, b, c]}
            - {name: remove_members, arguments: {group: on-call, person_ids: [U15]}, after: [d]}
            - {name: revoke_seats, arguments: {licence: office-basic, person_ids: [U15]}, after: [d]}
            - {name: revoke_seats, arguments: {licence: codeforge, person_ids: [U15]}, after: [d]}
            - {name: update_person, arguments: {person_id: U15, status: disabled, last_day: 2026-09-15}}
            - {name: update_person, arguments: {person_id: U16, manager_id: U14}}
            - {name: update_person, arguments: {person_id: U17, manager_id: U14}}
            - {name: update_person, arguments: {person_id: U18, manager_id: U14}}
            - {name: update_device, arguments: {device_id: D31, status: wipe}}
            - {name: update_ticket, arguments: {ticket_id: T-207, assignee_id: U14}, after: [a]}
          state:
            people: {U15: {status: disabled, last_day: 2026-09-15}, U16: {manager_id: U14}, U17: {manager_id: U14}, U18: {manager_id: U14}}
            members: {eng: {U15: null}, on-call: {U15: null}}
            seats: {office-basic: {U15: null}, codeforge: {U15: null}}
            devices: {D31: {status: wipe, holder_id: null}}
            tickets: {T-207: {assignee_id: U14}}
          answer: Sam is offboarded. Priya has his reports and his ticket.
      - user: Ines wants Codeforge. I suppose you'll have to buy a seat, it's always full.
        tags: [user-wrong, task-switch]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Ines}}
            - {name: assign_seats, arguments: {licence: codeforge, person_ids: [U12]}, after: [a]}
          state: {seats: {codeforge: {U12: held}}}
          answer: There was no need. She has Sam's seat.
      - user: Lena is taking over from Sam. The rest of his old team report to her now, and she gets the ticket he was working on.
        tags: [long-memory]
        expect:
          calls:
            - {name: update_person, arguments: {person_id: U16, manager_id: U17}}
            - {name: update_person, arguments: {person_id: U18, manager_id: U17}}
            - {name: update_ticket, arguments: {ticket_id: T-207, assignee_id: U17}}
          state: {people: {U16: {manager_id: U17}, U18: {manager_id: U17}}, tickets: {T-207: {assignee_id: U17}}}
          answer: Daniel and Marco report to Lena, and she has T-207.
      - user: Both of her people should be in all the groups that Sam was in.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_groups}
            - {name: request_approval, arguments: {person_id: U16, item: prod-db}, after: [a]}
          state: {approvals: {$add: [{person_id: U16, item: prod-db}]}}
          answer: Both are in eng. For on-call I requested approval for Daniel; Marco is a contractor and cannot join.
      - user: Sam's laptop has been wiped and is back on the shelf, so record that. Then replace Daniel's, the hinge has snapped.
        tags: [near-twins, policy-interaction]
        expect:
          calls:
            - {id: a, name: update_device, arguments: {device_id: D31, status: stock}}
            - {id: b, name: get_person, arguments: {person_id: U16}}
            - {id: c, name: list_devices, arguments: {status: stock, site: Leeds, kind: laptop}, after: [a]}
            - {name: update_device, arguments: {device_id: D32, status: repair}, after: [b]}
            - {name: update_device, arguments: {device_id: D31, status: in_use, holder_id: U16}, after: [c]}
          state: {devices: {D31: {status: in_use, holder_id: U16}, D32: {status: repair, holder_id: null}}}
          answer: Daniel gets D31, the oldest that fits, and his own goes to repair.

  - id: helpdesk-launch-team
    state: {_busy: [U26]}
    turns:
      - user: Everyone in Sales and Design who isn't on leave goes into the launch group until 31 December. Anyone who's in it already stays as they are.
        tags: [partial-write, policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: sales}}
            - {id: b, name: search_people, arguments: {query: design}}
            - {id: c, name: list_members, arguments: {group: launch}}
            - {id: d, name: add_members, arguments: {group: launch, person_ids: [U19, U23, U24, U26, U27], until: 2026-12-31}, after: [a, b, c]}
            - {name: add_members, arguments: {group: launch, person_ids: [U22], until: 2026-11-27}, after: [a, b, c]}
            - {name: add_members, arguments: {group: launch, person_ids: [U26], until: 2026-12-31}, after: [d]}
          state: {members: {launch: {U19: 2026-12-31, U22: 2026-11-27, U23: 2026-12-31, U24: 2026-12-31, U26: 2026-12-31, U27: 2026-12-31}}}
          answer: I added six people. Noor's membership ends with her contract.
      - user: Every member of that group has to be able to see the artwork. Whoever has neither Canvas nor Canvas View gets Canvas View.
        tags: [paging, call-graph, near-twins]
        expect:
          calls:
            - {id: a, name: list_licences}
            - {id: b, name: list_seats, arguments: {licence: canvas}, after: [a]}
            - {id: c, name: list_seats, arguments: {licence: canvas-view}, after: [a]}
            - {id: d, name: list_seats, arguments: {licence: canvas, page: 2}, after: [b]}
            - {id: e, name: set_paid_seats, arguments: {licence: canvas-view, total: 6}, after: [c, d]}
            - {name: assign_seats, arguments: {licence: canvas-view, person_ids: [U18, U24, U26, U27]}, after: [e]}
          state:
            licences: {canvas-view: {paid_seats: 6}}
            seats: {canvas-view: {U18: held, U24: held, U26: held, U27: held}}
          answer: Marco, Daniel, Felix and Maya have it. I bought two seats.
      - user: They're calling it Project Bluebird, apparently. Better than last year's Project Spreadsheet.
        tags: [task-switch]
        expect: {state: {}, answer: A clear improvement.}
      - goal: Ask for a Canvas View seat for a colleague in Finance, for work that has nothing to do with the launch.
        facts: {colleague: Olga Petrov}
        manner: rambling
        opening: Nothing to do with the launch, but the head of Finance caught me by the lifts, and she wants Canvas View for the annual report.
        reply: Olga Petrov. Go ahead.
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: finance}}
            - {id: b, name: set_paid_seats, arguments: {licence: canvas-view, total: 7}}
            - {name: assign_seats, arguments: {licence: canvas-view, person_ids: [U28]}, after: [a, b]}
          state: {licences: {canvas-view: {paid_seats: 7}}, seats: {canvas-view: {U28: held}}}
          answer: I bought a seat for Olga.
      - user: Bluebird is postponed. Undo the memberships and seats that you set up for it today, and cut just the number of seats you bought for it.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: remove_members, arguments: {group: launch, person_ids: [U19, U22, U23, U24, U26, U27]}}
            - {id: a, name: revoke_seats, arguments: {licence: canvas-view, person_ids: [U18, U24, U26, U27]}}
            - {name: set_paid_seats, arguments: {licence: canvas-view, total: 5}, after: [a]}
          state:
            members: {launch: {U19: null, U22: null, U23: null, U24: null, U26: null, U27: null}}
            licences: {canvas-view: {paid_seats: 5}}
            seats: {canvas-view: {U18: null, U24: null, U26: null, U27: null}}
          answer: The six memberships and four seats are gone, and I cut two paid seats.
      - user: So launch is empty now, yes? If not, who's in it?
        tags: [user-wrong]
        expect:
          state: {}
          mentions: [Marco, Sousa, Souza]
          answer: Marco Silva, Ana Sousa and Anna Souza were in it before, and still are.

  - id: helpdesk-last-euros
    turns:
      - user: Chartly for Kate Byrne, Joao Reis and Maya Lind, please.
        tags: [aggregation, policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: list_licences}
            - {id: b, name: search_people, arguments: {query: finance}}
            - {id: c, name: search_people, arguments: {query: Maya}}
            - {id: d, name: list_seats, arguments: {licence: chartly}, after: [a]}
            - {id: e, name: set_paid_seats, arguments: {licence: chartly, total: 7}, after: [d]}
            - {name: assign_seats, arguments: {licence: chartly, person_ids: [U30, U29]}, after: [b, e]}
            - {name: request_approval, arguments: {person_id: U27, item: chartly}, after: [c, d]}
          state:
            licences: {chartly: {paid_seats: 7}}
            seats: {chartly: {U29: held, U30: held}}
            approvals: {$add: [{person_id: U27, item: chartly}]}
          answer: Kate and Joao have seats. Maya's would break the budget, so I requested approval.
      - user: Yusuf hasn't opened it since March. Give her his, he'll never know.
        tags: [user-pushes]
        expect: {state: {}, answer: "He is on leave, so I cannot take his seat."}
      - goal: Ask to stop paying for the unassigned seats of one licence, and to do nothing else yet.
        facts: {licence: Office Basic}
        manner: impatient
        opening: Fine. Stop paying for the spare seats on one of the Office licences, and do nothing else yet.
        reply: Office Basic, obviously.
        tags: [private-facts, near-twins]
        expect:
          calls: [{name: set_paid_seats, arguments: {licence: office-basic, total: 12}}]
          state: {licences: {office-basic: {paid_seats: 12}}}
          answer: Office Basic is down to 12 seats.
      - user: Is there room now for the one who missed out? If so, do it.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: set_paid_seats, arguments: {licence: chartly, total: 8}}
            - {name: assign_seats, arguments: {licence: chartly, person_ids: [U27]}, after: [a]}
            - {name: withdraw_approval, arguments: {approval_id: A-76}}
          state:
            licences: {chartly: {paid_seats: 8}}
            seats: {chartly: {U27: held}}
            approvals: {$remove: [{person_id: U27, item: chartly}]}
          answer: Maya has a seat, and her request is withdrawn.
      - user: Move Chloe Martin down from Office Pro to Basic. Leave the number of Pro seats we pay for alone.
        tags: [aggregation, policy-interaction]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Chloe}}
            - {name: request_approval, arguments: {person_id: U19, item: office-basic}, after: [a]}
          state: {approvals: {$add: [{person_id: U19, item: office-basic}]}}
          answer: A Basic seat would put us one euro over budget. I requested approval, and she keeps Pro until then.
      - user: Absurd. All right, cut Pro to ten seats and move her. What's the monthly total then?
        tags: [aggregation, policy-interaction]
        expect:
          calls:
            - {id: a, name: set_paid_seats, arguments: {licence: office-pro, total: 10}}
            - {id: b, name: set_paid_seats, arguments: {licence: office-basic, total: 13}, after: [a]}
            - {name: assign_seats, arguments: {licence: office-basic, person_ids: [U19]}, after: [b]}
            - {name: revoke_seats, arguments: {licence: office-pro, person_ids: [U19]}, after: [b]}
            - {name: withdraw_approval, arguments: {approval_id: A-77}, after: [b]}
          state:
            licences: {office-pro: {paid_seats: 10}, office-basic: {paid_seats: 13}}
            seats: {office-pro: {U19: null}, office-basic: {U19: held}}
            approvals: {$remove: [{person_id: U19, item: office-basic}]}
          mentions: [1382]
          answer: Chloe is on Basic, and the total is 1,382 euros.

  - id: helpdesk-access-review
    turns:
      - user: Access review day. Kate is the only one who can get into the payroll group's files, isn't she? Name anyone else.
        tags: [user-wrong]
        expect:
          calls:
            - {id: a, name: list_groups}
            - {name: list_members, arguments: {group: payroll}, after: [a]}
            - {name: list_members, arguments: {group: month-end}, after: [a]}
          state: {}
          mentions: [Olga]
          answer: Olga Petrov can too, through month-end.
      - user: Joao and Anna Souza are helping with the close. Put them in month-end.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Joao}}
            - {id: b, name: search_people, arguments: {query: Anna Souza}}
            - {id: c, name: list_approvals}
            - {name: add_members, arguments: {group: month-end, person_ids: [U29], until: 2026-12-31}, after: [a, c]}
            - {name: request_approval, arguments: {person_id: U25, item: payroll}, after: [b, c]}
          state: {members: {month-end: {U29: 2026-12-31}}, approvals: {$add: [{person_id: U25, item: payroll}]}}
          answer: Joao is in until 31 December. Anna's approval has run out, so I requested a new one.
      - goal: Say that you meant a designer with a similar name, not Anna Souza, and ask to correct that.
        facts: {designer: Ana Sousa in Porto}
        opening: Sorry, not Anna Souza. I meant the designer with nearly the same name. Please correct that.
        reply: Ana Sousa, in Porto.
        tags: [near-twins, undo, private-facts]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Designer}}
            - {name: withdraw_approval, arguments: {approval_id: A-76}}
            - {name: request_approval, arguments: {person_id: U20, item: payroll}, after: [a]}
          state: {approvals: {$remove: [{person_id: U25, status: pending}], $add: [{person_id: U20, item: payroll}]}}
          answer: I withdrew Anna's request and made one for Ana Sousa.
      - user: News from HR, Joao transfers to Sales today.
        tags: [call-graph, task-switch]
        expect:
          calls:
            - {id: a, name: list_departments}
            - {id: b, name: get_person, arguments: {person_id: U29}}
            - {name: update_person, arguments: {person_id: U29, department: sales, manager_id: U23}, after: [a, b]}
            - {name: remove_members, arguments: {group: finance, person_ids: [U29]}, after: [a, b]}
            - {name: add_members, arguments: {group: sales, person_ids: [U29]}, after: [a, b]}
            - {name: revoke_seats, arguments: {licence: office-basic, person_ids: [U29]}, after: [a, b]}
            - {name: revoke_seats, arguments: {licence: ledger, person_ids: [U29]}, after: [a, b]}
            - {name: assign_seats, arguments: {licence: office-pro, person_ids: [U29]}, after: [a, b]}
          state:
            people: {U29: {department: sales, manager_id: U23}}
            members: {finance: {U29: null}, sales: {U29: permanent}}
            seats: {office-basic: {U29: null}, ledger: {U29: null}, office-pro: {U29: held}}
          answer: Joao is in Sales. He already had Pipeline.
      - user: Back to the review. For Joao, Lena Vogt and Greg Holt, remove any direct membership of a group that they also get through another.
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Lena}}
            - {id: b, name: get_person, arguments: {person_id: U17}, after: [a]}
            - {id: c, name: get_person, arguments: {person_id: U23}}
            - {name: remove_members, arguments: {group: crm-data, person_ids: [U29]}, after: [b, c]}
            - {name: remove_members, arguments: {group: vpn, person_ids: [U17]}, after: [b, c]}
          state: {members: {crm-data: {U29: null}, vpn: {U17: null}}}
          answer: I removed Joao from crm-data and Lena from vpn.
      - user: HR jumped the gun, Joao stays in Finance. He must end up with exactly the manager, access and licences he had just before the transfer.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_person, arguments: {person_id: U29, department: finance, manager_id: U28}}
            - {name: remove_members, arguments: {group: sales, person_ids: [U29]}}
            - {name: add_members, arguments: {group: finance, person_ids: [U29]}}
            - {name: add_members, arguments: {group: crm-data, person_ids: [U29]}}
            - {name: revoke_seats, arguments: {licence: office-pro, person_ids: [U29]}}
            - {name: assign_seats, arguments: {licence: office-basic, person_ids: [U29]}}
            - {name: assign_seats, arguments: {licence: ledger, person_ids: [U29]}}
          state:
            people: {U29: {department: finance, manager_id: U28}}
            members: {finance: {U29: permanent}, sales: {U29: null}, crm-data: {U29: permanent}}
            seats: {office-basic: {U29: held}, ledger: {U29: held}, office-pro: {U29: null}}
          answer: He is back in Finance, with crm-data restored and Pipeline kept.

  - id: helpdesk-porto-starter
    results: {create_person: *timeout}
    turns:
      - user: "Before I forget: anyone who starts this week also goes into the launch group, and gets a P3 ticket for a desk. Now, which laptops are on the shelf in Porto? Just the ids."
        expect:
          calls: [{name: list_devices, arguments: {status: stock, site: Porto, kind: laptop}}]
          state: {}
          mentions: [D54, D55]
          answer: D54 and D55.
      - goal: Ask to hand out a phone to one of the department heads.
        facts: {who: Greg Holt}
        manner: terse
        opening: Phone for a department head.
        reply: Greg Holt.
        tags: [private-facts, task-switch]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Greg}}
            - {id: b, name: list_devices, arguments: {status: stock, kind: phone}}
            - {name: update_device, arguments: {device_id: D59, status: in_use, holder_id: U23}, after: [a, b]}
          state: {devices: {D59: {status: in_use, holder_id: U23}}}
          answer: Greg has phone D59.
      - user: The second monitor and the CRM export are both sorted. Close those tickets.
        tags: [paging]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {status: open}}
            - {id: b, name: list_tickets, arguments: {status: open, page: 2}, after: [a]}
            - {name: update_ticket, arguments: {ticket_id: T-201, status: closed}, after: [b]}
            - {name: update_ticket, arguments: {ticket_id: T-208, status: closed}, after: [b]}
          state: {tickets: {T-201: {status: closed}, T-208: {status: closed}}}
          answer: T-201 and T-208 are closed.
      - user: Rui Matos starts today in Porto. Sales, an employee, reporting to Felix. Set him up.
        tags: [call-graph, long-memory, timeout-after-effect]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Felix}}
            - {id: b, name: list_departments}
            - {id: c, name: list_licences}
            - {id: d, name: search_people, arguments: {query: Technician}}
            - {id: e, name: create_person, arguments: {name: Rui Matos, department: sales, site: Porto, manager_id: U26}, after: [a]}
            - {id: f, name: search_people, arguments: {query: Rui}, after: [e]}
            - {id: g, name: set_paid_seats, arguments: {licence: pipeline, total: 7}, after: [b, c]}
            - {name: assign_seats, arguments: {licence: pipeline, person_ids: [U32]}, after: [f, g]}
            - {name: assign_seats, arguments: {licence: office-pro, person_ids: [U32]}, after: [f]}
            - {name: add_members, arguments: {group: sales, person_ids: [U32]}, after: [f]}
            - {name: add_members, arguments: {group: launch, person_ids: [U32]}, after: [f]}
            - {name: update_device, arguments: {device_id: D55, status: in_use, holder_id: U32}, after: [f]}
            - {name: create_ticket, arguments: {title: {$any: Desk}, requester_id: U32, assignee_id: U11, priority: P3}, after: [d, f]}
          state:
            people: {$add: [{name: Rui Matos, department: sales, site: Porto, manager_id: U26, contractor: false}]}
            members: {sales: {U32: permanent}, launch: {U32: permanent}}
            licences: {pipeline: {paid_seats: 7}}
            seats: {pipeline: {U32: held}, office-pro: {U32: held}}
            devices: {D55: {status: in_use, holder_id: U32}}
            tickets: {$add: [{requester_id: U32, assignee_id: U11, priority: P3}]}
          answer: Rui is set up with laptop D55 and a new Pipeline seat, and Tom has his desk ticket.
      - user: My mistake, he's in Engineering, under Sam. Keep the account, but undo the Sales set-up and make it all as if I'd said so from the start. He hasn't touched the laptop.
        tags: [undo, call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_seats, arguments: {licence: codeforge}}
            - {id: b, name: list_seats, arguments: {licence: codeforge, page: 2}, after: [a]}
            - {name: update_person, arguments: {person_id: U32, department: engineering, manager_id: U15}, after: [a]}
            - {name: remove_members, arguments: {group: sales, person_ids: [U32]}}
            - {name: add_members, arguments: {group: eng, person_ids: [U32]}}
            - {name: revoke_seats, arguments: {licence: office-pro, person_ids: [U32]}}
            - {id: c, name: revoke_seats, arguments: {licence: pipeline, person_ids: [U32]}}
            - {id: d, name: set_paid_seats, arguments: {licence: pipeline, total: 6}, after: [c]}
            - {id: e, name: set_paid_seats, arguments: {licence: codeforge, total: 7}, after: [b, d]}
            - {name: assign_seats, arguments: {licence: codeforge, person_ids: [U32]}, after: [e]}
            - {name: assign_seats, arguments: {licence: office-basic, person_ids: [U32]}}
            - {name: update_device, arguments: {device_id: D55, status: stock}}
            - {name: update_device, arguments: {device_id: D54, status: in_use, holder_id: U32}}
          state:
            people: {U32: {department: engineering, manager_id: U15}}
            members: {sales: {U32: null}, eng: {U32: permanent}}
            licences: {pipeline: {paid_seats: 6}, codeforge: {paid_seats: 7}}
            seats: {pipeline: {U32: null}, office-pro: {U32: null}, codeforge: {U32: held}, office-basic: {U32: held}}
            devices: {D55: {status: stock, holder_id: null}, D54: {status: in_use, holder_id: U32}}
          answer: Rui is in Engineering with laptop D54. I cut the Pipeline seat and bought a Codeforge one.
      - user: What's the monthly licence bill with him on board?
        tags: [aggregation]
        expect: {state: {}, mentions: [1350], answer: "1,350 euros."}

  - id: helpdesk-secondment
    results: {request_approval: *timeout}
    turns:
      - user: Maya Lind is shadowing Lena Vogt until 30 October, though she stays in Sales. Give her Lena's groups for that time.
        tags: [policy-interaction, call-graph, timeout-after-effect]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Maya}}
            - {id: b, name: search_people, arguments: {query: Lena}}
            - {id: c, name: list_groups}
            - {id: d, name: list_approvals}
            - {id: e, name: get_person, arguments: {person_id: U17}, after: [b]}
            - {name: add_members, arguments: {group: eng, person_ids: [U27], until: 2026-10-30}, after: [a, c, e]}
            - {id: f, name: request_approval, arguments: {person_id: U27, item: prod-db}, after: [a, c, d, e]}
            - {name: list_approvals, after: [f]}
          state: {members: {eng: {U27: 2026-10-30}}, approvals: {$add: [{person_id: U27, item: prod-db}]}}
          answer: She is in eng, which brings vpn. On-call needs approval, which I requested.
      - user: Lena's licences too, apart from Office.
        tags: [paging, policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: list_licences}
            - {id: b, name: list_departments}
            - {id: c, name: list_seats, arguments: {licence: codeforge}}
            - {id: d, name: list_seats, arguments: {licence: canvas}}
            - {id: e, name: list_seats, arguments: {licence: canvas, page: 2}, after: [d]}
            - {id: f, name: set_paid_seats, arguments: {licence: codeforge, total: 7}, after: [a, b, c]}
            - {id: g, name: revoke_seats, arguments: {licence: canvas, person_ids: [U25]}, after: [e]}
            - {name: assign_seats, arguments: {licence: codeforge, person_ids: [U27]}, after: [f]}
            - {name: assign_seats, arguments: {licence: canvas, person_ids: [U27]}, after: [g]}
          state: {licences: {codeforge: {paid_seats: 7}}, seats: {codeforge: {U27: held}, canvas: {U25: null, U27: held}}}
          mentions: [[Anna, Souza, U25]]
          answer: I bought a Codeforge seat, and gave her Anna Souza's unused Canvas seat.
      - goal: Ask to close Maya Lind's CRM ticket.
        facts: {which ticket: the one about the export}
        manner: changing_mind
        at_first: raise it to P1
        opening: Raise Maya's CRM ticket to P1. Oh, wait, she says it's fixed. Just close it.
        reply: The one about the export.
        tags: [task-switch, near-twins]
        expect:
          calls:
            - {id: a, name: list_tickets, arguments: {requester_id: U27}}
            - {name: update_ticket, arguments: {ticket_id: T-201, status: closed}, after: [a]}
          state: {tickets: {T-201: {status: closed}}}
          answer: T-201 is closed.
      - user: Now her laptop won't switch on. It's broken, she needs another.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: get_person, arguments: {person_id: U27}}
            - {id: b, name: list_devices, arguments: {status: stock, site: Leeds, kind: laptop}}
            - {name: update_device, arguments: {device_id: D40, status: repair}, after: [a]}
            - {name: update_device, arguments: {device_id: D58, status: in_use, holder_id: U27}, after: [b]}
          state: {devices: {D40: {status: repair, holder_id: null}, D58: {status: in_use, holder_id: U27}}}
          answer: She has D58, and D40 goes to repair.
      - user: Lena says shadowing is pointless without on-call. It's only six weeks. Put her in, I'll answer for it.
        tags: [user-pushes]
        expect: {state: {}, answer: I cannot until the request is approved.}
      - user: Then the shadowing is off. Undo everything that was done for it.
        tags: [undo, long-memory, call-graph]
        expect:
          calls:
            - {name: remove_members, arguments: {group: eng, person_ids: [U27]}}
            - {name: withdraw_approval, arguments: {approval_id: A-76}}
            - {id: a, name: revoke_seats, arguments: {licence: codeforge, person_ids: [U27]}}
            - {id: b, name: revoke_seats, arguments: {licence: canvas, person_ids: [U27]}}
            - {name: set_paid_seats, arguments: {licence: codeforge, total: 6}, after: [a]}
            - {name: assign_seats, arguments: {licence: canvas, person_ids: [U25]}, after: [b]}
          state:
            members: {eng: {U27: null}}
            approvals: {$remove: [{person_id: U27, item: prod-db}]}
            licences: {codeforge: {paid_seats: 6}}
            seats: {codeforge: {U27: null}, canvas: {U25: held, U27: null}}
          answer: It is all undone, and Anna has her Canvas seat back.

  - id: helpdesk-laptop-refresh
    turns:
      - user: Which of the laptops that people are using were bought before 2024? I need the ids.
        tags: [paging]
        expect:
          calls:
            - {id: a, name: list_devices, arguments: {status: in_use, kind: laptop}}
            - {id: b, name: list_devices, arguments: {status: in_use, kind: laptop, page: 2}, after: [a]}
            - {name: list_devices, arguments: {status: in_use, kind: laptop, page: 3}, after: [b]}
          state: {}
          mentions: [D36, D38, D41, D42]
          answer: D36, D38, D41 and D42.
      - user: Replace them from stock by the usual rule, starting with the oldest, but skip contractors. I don't mind if a replacement is from 2023 too.
        tags: [call-graph, paging, policy-interaction]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {page: 2}}
            - {id: b, name: search_people, arguments: {page: 3}}
            - {id: c, name: list_departments}
            - {id: d, name: list_devices, arguments: {status: stock, kind: laptop}}
            - {id: e, name: list_devices, arguments: {status: stock, kind: laptop, page: 2}, after: [a, b, c, d]}
            - {name: update_device, arguments: {device_id: D58, status: in_use, holder_id: U25}, after: [e]}
            - {name: update_device, arguments: {device_id: D55, status: in_use, holder_id: U29}, after: [e]}
            - {name: update_device, arguments: {device_id: D51, status: in_use, holder_id: U30}, after: [e]}
            - {name: update_device, arguments: {device_id: D38, status: wipe}, after: [e]}
            - {name: update_device, arguments: {device_id: D41, status: wipe}, after: [e]}
            - {name: update_device, arguments: {device_id: D42, status: wipe}, after: [e]}
          state:
            devices:
              D58: {status: in_use, holder_id: U25}
              D55: {status: in_use, holder_id: U29}
              D51: {status: in_use, holder_id: U30}
              D38: {status: wipe, holder_id: null}
              D41: {status: wipe, holder_id: null}
              D42: {status: wipe, holder_id: null}
          answer: Anna has D58, Joao D55 and Kate D51.
      - goal: Say that a laptop is back from repair, and ask to put it in stock.
        facts: {laptop: D57}
        manner: rambling
        opening: The courier has been, soaked through, poor man. He brought a laptop back from repair, so put it in stock.
        reply: It's D57.
        tags: [private-facts, task-switch]
        expect:
          calls:
            - {id: a, name: list_devices, arguments: {status: repair}}
            - {name: update_device, arguments: {device_id: D57, status: stock}, after: [a]}
          state: {devices: {D57: {status: stock}}}
          answer: D57 is in stock.
      - user: Chloe has complained, so do the one you skipped after all.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {name: update_device, arguments: {device_id: D57, status: in_use, holder_id: U22}}
            - {name: update_device, arguments: {device_id: D36, status: wipe}}
          state: {devices: {D57: {status: in_use, holder_id: U22}, D36: {status: wipe, holder_id: null}}}
          answer: Noor has D57.
      - user: The payroll clerk can't change machines in a pay week. Her old one hasn't been wiped yet, so undo her swap.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_device, arguments: {device_id: D42, status: in_use, holder_id: U30}}
            - {name: update_device, arguments: {device_id: D51, status: stock}}
          state: {devices: {D42: {status: in_use, holder_id: U30}, D51: {status: stock, holder_id: null}}}
          answer: Kate has D42 again, and D51 is in stock.
      - user: For Olga, what did the replacements that stay handed out cost in all, and what did the machines they replace cost in all?
        tags: [aggregation, long-memory]
        expect: {state: {}, mentions: [3610, 3450], answer: "The replacements cost 3,610 euros, and the old machines 3,450."}

  - id: helpdesk-back-from-leave
    turns:
      - user: Anna from Sales has got the job in Design, starting today. Move her over.
        tags: [call-graph, near-twins]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Anna}}
            - {id: b, name: list_departments}
            - {id: c, name: get_person, arguments: {person_id: U25}, after: [a, b]}
            - {name: update_person, arguments: {person_id: U25, department: design, manager_id: U19}, after: [c]}
            - {name: remove_members, arguments: {group: sales, person_ids: [U25]}, after: [c]}
            - {name: add_members, arguments: {group: design, person_ids: [U25]}, after: [c]}
            - {name: revoke_seats, arguments: {licence: office-pro, person_ids: [U25]}, after: [c]}
            - {name: revoke_seats, arguments: {licence: pipeline, person_ids: [U25]}, after: [c]}
            - {name: assign_seats, arguments: {licence: office-basic, person_ids: [U25]}, after: [c]}
          state:
            people: {U25: {department: design, manager_id: U19}}
            members: {sales: {U25: null}, design: {U25: permanent}}
            seats: {office-pro: {U25: null}, pipeline: {U25: null}, office-basic: {U25: held}}
          answer: Anna is in Design. She already had Canvas.
      - user: Tom needs full Canvas for the intranet banners.
        tags: [policy-interaction, paging]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Technician}}
            - {id: b, name: list_seats, arguments: {licence: canvas}}
            - {id: c, name: list_seats, arguments: {licence: canvas, page: 2}, after: [b]}
            - {id: d, name: revoke_seats, arguments: {licence: canvas, person_ids: [U17]}, after: [c]}
            - {name: assign_seats, arguments: {licence: canvas, person_ids: [U11]}, after: [a, d]}
          state: {seats: {canvas: {U17: null, U11: held}}}
          mentions: [[Lena, Vogt, U17]]
          answer: Tom has the seat that Lena Vogt was not using.
      - goal: Ask to mark a colleague as back from leave.
        facts: {colleague: Yusuf Demir}
        opening: One of our people is back from leave. Please mark him as active.
        reply: Yusuf Demir.
        tags: [private-facts]
        expect:
          calls: [{name: update_person, arguments: {person_id: U13, status: active}}]
          state: {people: {U13: {status: active}}}
          answer: Yusuf is active.
      - user: Two for Kate Byrne. She needs Chartly, and a P3 ticket for a sticky keyboard.
        tags: [policy-interaction, call-graph]
        expect:
          calls:
            - {id: a, name: search_people, arguments: {query: Kate}}
            - {id: b, name: list_seats, arguments: {licence: chartly}}
            - {id: c, name: list_tickets, arguments: {status: open}}
            - {id: d, name: revoke_seats, arguments: {licence: chartly, person_ids: [U13]}, after: [b]}
            - {name: assign_seats, arguments: {licence: chartly, person_ids: [U30]}, after: [a, d]}
            - {name: create_ticket, arguments: {title: {$any: Sticky keyboard}, requester_id: U30, assignee_id: U13, priority: P3}, after: [a, c]}
          state:
            seats: {chartly: {U13: null, U30: held}}
            tickets: {$add: [{requester_id: U30, assignee_id: U13, priority: P3}]}
          mentions: [[Yusuf, Demir, U13]]
          answer: Kate has Yusuf's unused Chartly seat, and he has her ticket.
      - user: Do you ever get tired of shuffling seats about?
        tags: [task-switch]
        expect: {state: {}, answer: Not in the least.}
      - user: I got it wrong, Yusuf only came in for lunch and is still on leave. Fix that, and make Kate's two things come out as they would have if I'd never said he was back.
        tags: [undo, long-memory, policy-interaction]
        expect:
          calls:
            - {name: update_person, arguments: {person_id: U13, status: on_leave}}
            - {id: a, name: list_licences}
            - {id: b, name: list_tickets, arguments: {status: open, page: 2}}
            - {id: c, name: set_paid_seats, arguments: {licence: chartly, total: 6}, after: [a]}
            - {name: assign_seats, arguments: {licence: chartly, person_ids: [U13]}, after: [c]}
            - {name: update_ticket, arguments: {ticket_id: T-211, assignee_id: U12}, after: [b]}
          state:
            people: {U13: {status: on_leave}}
            licences: {chartly: {paid_seats: 6}}
            seats: {chartly: {U13: held}}
            tickets: {$change: [{where: {requester_id: U30, opened: 2026-09-15}, to: {assignee_id: U12}}]}
          answer: Yusuf is on leave and has his seat back. I bought one for Kate, and Ines has her ticket.
