description: A team's calendar across four time zones, with rooms, weekly meetings and leave. Model-written.
now: 2026-06-08T09:00
tags: [office]
system: |
  You run the calendar of Maya Brandt (id maya), who manages a team from Berlin.
  The tools do not enforce this policy. You do, whatever Maya says.
  1. Carry out clear requests, and what these rules add to them, without asking for confirmation. Ask if a detail such as the length is missing, or several people fit. Where only part is allowed, do that part.
  2. Maya and the clock use Berlin time, UTC+2. The tools use UTC. Answer in Berlin time unless asked otherwise.
  3. Maya attends what she asks you to book, unless she says otherwise.
  4. A meeting must lie within each attendee's working hours, Monday to Friday, and clear of their other events, approved leave and office holidays. Back to back is fine. If a time or an added person breaks this, leave that change out and name who cannot make it.
  5. Maya's own focus blocks count as free, and stay as they are. Other people's count as busy.
  6. Where she leaves the time open, take the earliest that works, on the hour or half hour, and state it.
  7. A meeting with two or more Berlin attendees gets the smallest free room that seats them. It must have video if a client or anyone elsewhere attends, and be step-free if an attendee needs that. Other meetings get no room.
  8. Whenever the time, length or attendees of a meeting that Maya organises change, choose its room afresh by rule 7.
  9. Each client meeting has a 30-minute prep, without the client, that ends as it starts and has the same attendees. Book, move, change and cancel them together.
  10. Change or cancel only events that Maya organises. In others' events you may only take Maya out or put her back.
  11. Change events in place. Of a weekly meeting, change only the dates that she means.
  12. Book or approve leave only if its working days fit the person's allowance less their approved leave, and nobody of the same team has approved leave on any of its days. Otherwise leave it as it is.
  13. When you book or approve leave, take the person out of the meetings on those days, as far as rule 10 allows. Cancel any of Maya's that is left with one attendee. When you cancel leave, reverse this.
  14. Never reveal the title or subject of a private event. Private events and focus blocks are not meetings.
  15. After an error or a timeout, check what happened, then finish the job without doing anything twice.
state:
  _bin: []
  people:
    - {id: maya, name: Maya Brandt, team: management, office: Berlin, utc_offset: 2, local_hours: "09:00-18:00", allowance: 28}
    - {id: lena, name: Lena Fischer, team: design, office: Berlin, utc_offset: 2, local_hours: "08:00-15:00", allowance: 24, needs_step_free: true}
    - {id: diego, name: Diego Ruiz, team: design, office: New York, utc_offset: -4, local_hours: "08:00-16:00", allowance: 20}
    - {id: jonas, name: Jonas Keller, team: engineering, office: Berlin, utc_offset: 2, local_hours: "09:00-18:00", allowance: 28}
    - {id: ines, name: Ines Costa, team: engineering, office: Berlin, utc_offset: 2, local_hours: "09:00-17:00", allowance: 28}
    - {id: okoye, name: Sam Okoye, team: engineering, office: London, utc_offset: 1, local_hours: "09:00-17:00", allowance: 25}
    - {id: priya, name: Priya Nair, team: engineering, office: Bengaluru, utc_offset: 5.5, local_hours: "11:00-19:30", allowance: 22}
    - {id: olsen, name: Sam Olsen, team: sales, office: Berlin, utc_offset: 2, local_hours: "10:00-18:00", allowance: 24}
    - {id: karl, name: Karl Vogt, team: finance, office: Berlin, utc_offset: 2, local_hours: "09:00-17:00", allowance: 28}
  rooms:
    - {id: Elbe, seats: 5, video: true, step_free: true}
    - {id: Forum, seats: 12, video: true, step_free: true}
    - {id: Loft, seats: 4, video: true, step_free: false}
    - {id: Nook, seats: 2, video: true, step_free: true}
    - {id: Spree, seats: 3, video: false, step_free: true}
  holidays:
    - {date: 2026-06-19, office: New York}
    - {date: 2026-06-26, office: Berlin}
    - {date: 2026-07-03, office: New York}
  leave:
    - {id: LV-1, person: maya, first: 2026-01-05, last: 2026-01-16, days: 10, status: approved}
    - {id: LV-2, person: olsen, first: 2026-02-02, last: 2026-02-27, days: 20, status: approved}
    - {id: LV-3, person: diego, first: 2026-03-02, last: 2026-03-20, days: 15, status: approved}
    - {id: LV-4, person: maya, first: 2026-03-09, last: 2026-03-13, days: 5, status: rejected}
    - {id: LV-5, person: maya, first: 2026-04-13, last: 2026-04-21, days: 7, status: approved}
    - {id: LV-6, person: jonas, first: 2026-05-04, last: 2026-05-08, days: 5, status: approved}
    - {id: LV-7, person: priya, first: 2026-06-12, last: 2026-06-12, days: 1, status: approved}
    - {id: LV-8, person: diego, first: 2026-06-15, last: 2026-06-22, days: 5, status: pending}
    - {id: LV-9, person: jonas, first: 2026-06-17, last: 2026-06-18, days: 2, status: pending}
    - {id: LV-10, person: olsen, first: 2026-06-18, last: 2026-06-25, days: 6, status: pending}
    - {id: LV-11, person: ines, first: 2026-06-22, last: 2026-06-24, days: 3, status: approved}
    - {id: LV-12, person: okoye, first: 2026-06-24, last: 2026-06-25, days: 2, status: pending}
    - {id: LV-13, person: maya, first: 2026-08-10, last: 2026-08-14, days: 5, status: approved}
  events:
    - {id: EV-101, title: "Budget check", date: 2026-06-09, utc: "07:00", minutes: 60, people: [karl, maya], room: Nook, organiser: karl, kind: meeting}
    - {id: EV-102, title: "Focus", date: 2026-06-09, utc: "08:00", minutes: 120, people: [maya], room: none, organiser: maya, kind: focus}
    - {id: EV-103, title: "Focus", date: 2026-06-09, utc: "08:00", minutes: 90, people: [jonas], room: none, organiser: jonas, kind: focus}
    - {id: EV-104, title: "Sales pipeline", date: 2026-06-09, utc: "09:30", minutes: 60, people: [karl, olsen], room: Nook, organiser: olsen, kind: meeting}
    - {id: EV-105, title: "Physiotherapy", date: 2026-06-09, utc: "10:00", minutes: 60, people: [lena], room: none, organiser: lena, kind: private}
    - {id: EV-106, title: "Team sync", date: 2026-06-09, utc: "12:00", minutes: 60, people: [diego, ines, jonas, lena, maya, okoye, priya], room: Elbe, organiser: maya, kind: meeting}
    - {id: EV-107, title: "Hiring panel", date: 2026-06-10, utc: "07:00", minutes: 90, people: [ines, jonas, karl], room: Spree, organiser: ines, kind: meeting}
    - {id: EV-108, title: "1:1 Sam", date: 2026-06-10, utc: "09:00", minutes: 30, people: [maya, okoye], room: none, organiser: maya, kind: meeting}
    - {id: EV-109, title: "Interview at Globex", date: 2026-06-10, utc: "10:00", minutes: 60, people: [jonas], room: none, organiser: jonas, kind: private}
    - {id: EV-110, title: "Design crit", date: 2026-06-10, utc: "12:00", minutes: 60, people: [diego, lena, maya], room: Nook, organiser: maya, kind: meeting}
    - {id: EV-111, title: "Prep Acme", date: 2026-06-10, utc: "13:30", minutes: 30, people: [maya, okoye, olsen], room: Nook, organiser: maya, kind: prep}
    - {id: EV-112, title: "Acme renewal", date: 2026-06-10, utc: "14:00", minutes: 60, people: [maya, okoye, olsen], room: Nook, organiser: maya, kind: client}
    - {id: EV-113, title: "Roadmap", date: 2026-06-11, utc: "07:00", minutes: 90, people: [jonas, lena, maya], room: Spree, organiser: maya, kind: meeting}
    - {id: EV-114, title: "1:1 Sam", date: 2026-06-11, utc: "09:00", minutes: 30, people: [maya, olsen], room: Nook, organiser: maya, kind: meeting}
    - {id: EV-115, title: "Engineering review", date: 2026-06-11, utc: "11:00", minutes: 60, people: [ines, jonas, maya, priya], room: Loft, organiser: maya, kind: meeting}
    - {id: EV-116, title: "Audit", date: 2026-06-11, utc: "12:00", minutes: 120, people: [karl, olsen], room: Nook, organiser: karl, kind: meeting}
    - {id: EV-117, title: "Retro", date: 2026-06-12, utc: "08:00", minutes: 60, people: [ines, jonas, lena, maya, okoye], room: Elbe, organiser: maya, kind: meeting}
    - {id: EV-118, title: "Vendor choice", date: 2026-06-12, utc: "10:00", minutes: 60, people: [karl, maya, olsen], room: Spree, organiser: karl, kind: meeting}
    - {id: EV-119, title: "Sprint planning", date: 2026-06-15, utc: "08:00", minutes: 120, people: [ines, jonas, maya, okoye, priya], room: Loft, organiser: maya, kind: meeting}
    - {id: EV-120, title: "Invoices", date: 2026-06-15, utc: "10:00", minutes: 60, people: [karl, olsen], room: Nook, organiser: karl, kind: meeting}
    - {id: EV-121, title: "Team sync", date: 2026-06-16, utc: "12:00", minutes: 60, people: [diego, ines, jonas, lena, maya, okoye, priya], room: Elbe, organiser: maya, kind: meeting}
    - {id: EV-122, title: "1:1 Sam", date: 2026-06-17, utc: "09:00", minutes: 30, people: [maya, okoye], room: none, organiser: maya, kind: meeting}
    - {id: EV-123, title: "Prep Borealis", date: 2026-06-17, utc: "11:30", minutes: 30, people: [jonas, maya, olsen], room: Spree, organiser: maya, kind: prep}
    - {id: EV-124, title: "Borealis pitch", date: 2026-06-17, utc: "12:00", minutes: 60, people: [jonas, maya, olsen], room: Loft, organiser: maya, kind: client}
    - {id: EV-125, title: "1:1 Sam", date: 2026-06-18, utc: "09:00", minutes: 30, people: [maya, olsen], room: Nook, organiser: maya, kind: meeting}
    - {id: EV-126, title: "Engineering review", date: 2026-06-18, utc: "11:00", minutes: 60, people: [ines, jonas, maya, priya], room: Loft, organiser: maya, kind: meeting}
    - {id: EV-127, title: "Demo", date: 2026-06-19, utc: "12:00", minutes: 60, people: [ines, jonas, lena, maya, okoye, olsen], room: Elbe, organiser: maya, kind: meeting}
    - {id: EV-128, title: "Budget check", date: 2026-06-22, utc: "08:00", minutes: 60, people: [karl, maya], room: Nook, organiser: karl, kind: meeting}
    - {id: EV-129, title: "Team sync", date: 2026-06-23, utc: "12:00", minutes: 60, people: [diego, jonas, lena, maya, okoye, priya], room: Elbe, organiser: maya, kind: meeting}
    - {id: EV-130, title: "1:1 Sam", date: 2026-06-24, utc: "09:00", minutes: 30, people: [maya, okoye], room: none, organiser: maya, kind: meeting}
    - {id: EV-131, title: "1:1 Sam", date: 2026-06-25, utc: "09:00", minutes: 30, people: [maya, olsen], room: Nook, organiser: maya, kind: meeting}
    - {id: EV-132, title: "Engineering review", date: 2026-06-25, utc: "11:00", minutes: 60, people: [ines, jonas, maya, priya], room: Loft, organiser: maya, kind: meeting}
macros: |
  % macro one(records, id)
  %   do return(require(find(records, id=id), "NotFound", "There is no " ~ id ~ "."))
  % endmacro
  % macro known(ids)
  %   for id in ids
  %     do one(state.people, id)
  %   endfor
  %   do return(ids | unique | sort)
  % endmacro
  % macro working_days(person, first, last)
  %   set office = one(state.people, person).office
  %   do require(0 <= days_between(first, last) < 100, "BadRange", "A range has 1 to 100 days.")
  %   set days = []
  %   for number in range(days_between(first, last) + 1)
  %     set day = shift(first, days=number)
  %     do days.append(1 if weekday(day) < 6 and not find(state.holidays, date=day, office=office) else 0)
  %   endfor
  %   do return(days | sum)
  % endmacro
tools:
  - name: list_people
    description: Everyone, with office, working hours in their local time, and yearly leave allowance in days.
    read_only: true
    script: |
      % do return(state.people)
  - name: list_rooms
    description: The Berlin rooms.
    read_only: true
    script: |
      % do return(state.rooms)
  - name: list_holidays
    description: The days on which an office is closed.
    read_only: true
    script: |
      % do return(state.holidays)
  - name: list_events
    description: Events in order of time, eight to a page. Each date of a weekly meeting is an event of its own. All filters are optional.
    read_only: true
    parameters:
      type: object
      properties:
        first: &date {type: string, format: date}
        last: *date
        person: &person {type: string, description: A person's id.}
        query: {type: string, description: Words of the title.}
        page: &page {type: integer, minimum: 1, default: 1}
    script: |
      % do known([args.person] if args.person else [])
      % set rows = []
      % for event in search(state.events, args.query, "title") | sort(attribute="date,utc")
      %   if (args.first or "") <= event.date <= (args.last or "9") and (not args.person or args.person in event.people)
      %     do rows.append(event)
      %   endif
      % endfor
      % do return(page(rows, args.page, 8))
  - name: get_event
    description: One event.
    read_only: true
    parameters: {type: object, properties: {event_id: &text {type: string}}, required: [event_id]}
    script: |
      % do return(one(state.events, args.event_id))
  - name: get_day
    description: When each person and room is taken on one day, in UTC, and who is on leave or holiday. It does not show working hours.
    read_only: true
    parameters: {type: object, properties: {date: *date}, required: [date]}
    script: |
      % set taken = {}
      % for event in where(state.events, date=args.date) | sort(attribute="utc")
      %   set span = event.utc ~ "-" ~ shift(event.date ~ "T" ~ event.utc, minutes=event.minutes)[11:] ~ (" focus" if event.kind == "focus" else "")
      %   for who in event.people + ([] if event.room == "none" else [event.room])
      %     do taken.setdefault(who, []).append(span)
      %   endfor
      % endfor
      % set away = where(state.leave, status="approved") | selectattr("first", "le", args.date) | selectattr("last", "ge", args.date)
      % do return({"taken": taken, "on_leave": away | map(attribute="person"), "closed_offices": where(state.holidays, date=args.date) | map(attribute="office")})
  - name: convert_time
    description: A person's local time at a UTC time.
    read_only: true
    parameters:
      type: object
      properties: {person: *person, utc: &utc {type: string, pattern: '^([01]\d|2[0-3]):[0-5]\d$', description: "HH:MM in UTC."}}
      required: [person, utc]
    script: |
      % do return({"local": shift(now[:11] ~ args.utc, hours=one(state.people, args.person).utc_offset)[11:]})
  - name: create_event
    description: Create one event, organised by Maya.
    parameters:
      type: object
      properties:
        title: *text
        date: *date
        utc: *utc
        minutes: &minutes {type: integer, minimum: 5, maximum: 600}
        people: &people {type: array, items: *text, description: "The ids of all who attend, Maya's too. Clients are not listed."}
        room: &room {type: string, enum: [none, Elbe, Forum, Loft, Nook, Spree]}
        kind: {type: string, enum: [meeting, client, prep, focus], default: meeting}
      required: [title, date, utc, minutes, people, room]
    script: |
      % do weekday(args.date)
      % do state.events.append(dict(id=new_id("EV-"), organiser="maya", kind=args.kind or "meeting", people=known(args.people), **pick(args, "title", "date", "utc", "minutes", "room")))
      % do return(state.events[-1])
  - name: update_event
    description: Change the given fields of one event.
    parameters:
      type: object
      properties: {event_id: *text, title: *text, date: *date, utc: *utc, minutes: *minutes, room: *room}
      required: [event_id]
    script: |
      % set event = one(state.events, args.event_id)
      % do event.update(pick(args, "title", "date", "utc", "minutes", "room"))
      % do weekday(event.date)
      % do return(event)
  - name: change_attendees
    description: Add people to events, or take them out. Reports on each event.
    parameters:
      type: object
      properties: {event_ids: &ids {type: array, items: *text}, add: *ids, remove: *ids}
      required: [event_ids]
    script: |
      % set rows = []
      % for id in args.event_ids
      %   set event = one(state.events, id)
      %   if state.get("_syncing") == id
      %     do rows.append({"id": state.pop("_syncing"), "outcome": "unchanged, was syncing, try again"})
      %   else
      %     do event.update(people=known(event.people + (args.add or [])) | reject("in", known(args.remove or [])) | list)
      %     do rows.append({"id": id, "outcome": "saved", "people": event.people})
      %   endif
      % endfor
      % do return({"status": "ok", "events": rows})
  - name: cancel_events
    description: Cancel events. Reports on each.
    parameters: {type: object, properties: {event_ids: *ids}, required: [event_ids]}
    script: |
      % set rows = []
      % for id in args.event_ids
      %   set event = one(state.events, id)
      %   if state.get("_syncing") == id
      %     do rows.append({"id": state.pop("_syncing"), "outcome": "unchanged, was syncing, try again"})
      %   else
      %     do state.events.remove(event)
      %     do state["_bin"].append(event)
      %     do rows.append({"id": id, "outcome": "cancelled"})
      %   endif
      % endfor
      % do return({"status": "ok", "events": rows})
  - name: restore_event
    description: Bring back a cancelled event exactly as it was.
    parameters: {type: object, properties: {event_id: *text}, required: [event_id]}
    script: |
      % set event = one(state["_bin"], args.event_id)
      % do state["_bin"].remove(event)
      % do state.events.append(event)
      % do return(event)
  - name: list_leave
    description: This year's leave and requests for leave, in order of date, seven to a page.
    read_only: true
    parameters: {type: object, properties: {person: *person, status: {type: string, enum: [pending, approved, rejected]}, page: *page}}
    script: |
      % do known([args.person] if args.person else [])
      % do return(page(where(state.leave, person=args.person or none, status=args.status) | sort(attribute="first"), args.page, 7))
  - name: count_working_days
    description: A person's working days from one date to another, both included.
    read_only: true
    parameters: &span {type: object, properties: {person: *person, first: *date, last: *date}, required: [person, first, last]}
    script: |
      % do return({"days": working_days(args.person, args.first, args.last)})
  - name: book_leave
    description: Record new leave as approved. It changes no meetings.
    parameters: *span
    script: |
      % do state.leave.append(dict(id=new_id("LV-"), days=working_days(args.person, args.first, args.last), status="approved", **args))
      % do return(state.leave[-1])
  - name: decide_leave
    description: Approve or reject a pending request. It changes no meetings.
    parameters: {type: object, properties: {leave_id: *text, status: {type: string, enum: [approved, rejected]}}, required: [leave_id, status]}
    script: |
      % set leave = one(state.leave, args.leave_id)
      % do require(leave.status == "pending", "NotPending", "It is " ~ leave.status ~ ".")
      % do leave.update(status=args.status)
      % do return(leave)
  - name: cancel_leave
    description: Delete a leave record. It changes no meetings.
    parameters: {type: object, properties: {leave_id: *text}, required: [leave_id]}
    script: |
      % do state.leave.remove(one(state.leave, args.leave_id))
scenarios:
  - id: office-growing-workshop
    turns:
      - user: Book an hour tomorrow with Jonas and Ines about the migration, as early as possible.
        tags: [call-graph]
        expect:
          calls:
            - {id: a, name: list_people}
            - {id: b, name: list_rooms}
            - {id: c, name: get_day, arguments: {date: 2026-06-09}}
            - {name: create_event, arguments: {title: {$any: Migration}, date: 2026-06-09, utc: "09:30", minutes: 60, people: [ines, jonas, maya], room: Spree}, after: [a, b, c]}
          state:
            events:
              $add:
                - {date: 2026-06-09, utc: "09:30", minutes: 60, people: [ines, jonas, maya], room: Spree, kind: meeting}
          mentions: ["11:30"]
          answer: I booked Migration for 9 June at 11:30 in Spree.
      - goal: Ask to add Sam to that meeting.
        facts: {which Sam: Okoye}
        manner: terse
        opening: Add Sam.
        reply: Okoye.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-133], add: [okoye]}}
            - {name: update_event, arguments: {event_id: EV-133, room: Loft}}
          state:
            events:
              $change:
                - {where: {date: 2026-06-09, utc: "09:30", people: [ines, jonas, maya]}, to: {people: [ines, jonas, maya, okoye], room: Loft}}
          answer: I added Sam Okoye to Migration (9 June). Migration is on 9 June at 11:30 in Loft.
      - user: Lena should hear it too. Add her, and if she can't make it then, move it to the first slot from Wednesday on that suits everyone.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-10}}
            - {name: update_event, arguments: {event_id: EV-133, date: 2026-06-10, utc: "11:00", room: Elbe}, after: [a]}
            - {name: change_attendees, arguments: {event_ids: [EV-133], add: [lena]}, after: [a]}
          state:
            events:
              $change:
                - {where: {date: 2026-06-09, utc: "09:30", people: [ines, jonas, maya, okoye]}, to: {date: 2026-06-10, utc: "11:00", people: [ines, jonas, lena, maya, okoye], room: Elbe}}
          mentions: ["13:00"]
          answer: Migration is on 10 June at 13:00 in Elbe. Lena is in.
      - user: What time is that for Sam?
        tags: [task-switch]
        expect:
          state: {}
          mentions: ["12:00"]
          answer: It starts at 12:00 for Sam Okoye.
      - user: Lena says the notes will do, and so does Sam. Take them both out.
        tags: [undo]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-133], remove: [lena, okoye]}}
            - {name: update_event, arguments: {event_id: EV-133, room: Spree}}
          state:
            events:
              $change:
                - {where: {date: 2026-06-10, utc: "11:00", people: [ines, jonas, lena, maya, okoye]}, to: {people: [ines, jonas, maya], room: Spree}}
          answer: I took Lena and Sam Okoye out of Migration (10 June). Migration is on 10 June at 13:00 in Spree.
      - user: Then it can go back to the slot you first found.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-133, date: 2026-06-09, utc: "09:30"}}
          state:
            events:
              $change:
                - {where: {date: 2026-06-10, utc: "11:00", people: [ines, jonas, maya]}, to: {date: 2026-06-09, utc: "09:30"}}
          answer: Migration is on 9 June at 11:30 in Spree.

  - id: office-jonas-takes-leave
    setup: '{% do state.update(_syncing="EV-126") %}'
    turns:
      - user: Which day does Jonas's requested leave start?
        tags: [paging]
        expect:
          calls:
            - {name: list_people}
            - {name: list_leave}
            - {name: list_leave, arguments: {page: 2}}
          state: {}
          mentions: ["2026-06-17"]
          answer: On 17 June.
      - user: Approve it.
        tags: [call-graph, partial-write, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-17, last: 2026-06-17}}
            - {id: b, name: list_rooms}
            - {id: c, name: get_day, arguments: {date: 2026-06-17}}
            - {id: d, name: list_events, arguments: {first: 2026-06-18, last: 2026-06-18}}
            - {id: e, name: get_day, arguments: {date: 2026-06-18}}
            - {id: f, name: decide_leave, arguments: {leave_id: LV-9, status: approved}, after: [a, b, c, d, e]}
            - {id: g, name: change_attendees, arguments: {event_ids: [EV-123, EV-124, EV-126], remove: [jonas]}, after: [a, b, c, d, e]}
            - {id: h, name: update_event, arguments: {event_id: EV-123, room: Nook}, after: [a, b, c, d, e]}
            - {id: i, name: update_event, arguments: {event_id: EV-124, room: Nook}, after: [a, b, c, d, e]}
            - {id: j, name: update_event, arguments: {event_id: EV-126, room: Nook}, after: [a, b, c, d, e]}
            - {name: change_attendees, arguments: {event_ids: [EV-126], remove: [jonas]}, after: [f, g, h, i, j]}
          state:
            leave: {LV-9: {status: approved}}
            events:
              EV-123: {people: [maya, olsen], room: Nook}
              EV-124: {people: [maya, olsen], room: Nook}
              EV-126: {people: [ines, maya, priya], room: Nook}
          answer: The leave of Jonas is approved. I took Jonas out of Prep Borealis (17 June), Borealis pitch (17 June), Engineering review (18 June). Prep Borealis is on 17 June at 13:30 in Nook. Borealis pitch is on 17 June at 14:00 in Nook. Engineering review is on 18 June at 13:00 in Nook.
      - user: Ines can stand in for him with Borealis.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-123, EV-124], add: [ines]}}
            - {name: update_event, arguments: {event_id: EV-123, room: Spree}}
            - {name: update_event, arguments: {event_id: EV-124, room: Loft}}
          state:
            events:
              EV-123: {people: [ines, maya, olsen], room: Spree}
              EV-124: {people: [ines, maya, olsen], room: Loft}
          answer: I added Ines to Prep Borealis (17 June), Borealis pitch (17 June). Prep Borealis is on 17 June at 13:30 in Spree. Borealis pitch is on 17 June at 14:00 in Loft.
      - goal: Ask for a handover meeting with Jonas and Ines on the last working day before his leave, at 14:00 or the first slot after it.
        facts: {length: 90 minutes}
        manner: plain
        opening: I'd like a handover with Jonas and Ines on his last working day before the leave, at 14:00 or the first slot after.
        reply: "90 minutes."
        tags: [private-facts]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-16}}
            - {name: create_event, arguments: {title: {$any: Handover}, date: 2026-06-16, utc: "13:00", minutes: 90, people: [ines, jonas, maya], room: Spree}, after: [a]}
          state:
            events:
              $add:
                - {date: 2026-06-16, utc: "13:00", minutes: 90, people: [ines, jonas, maya], room: Spree, kind: meeting}
          mentions: ["15:00"]
          answer: I booked Handover for 16 June at 15:00 in Spree.
      - user: His trip fell through. Cancel the leave and the handover. Ines stays on Borealis, though.
        tags: [undo, long-memory, call-graph]
        expect:
          calls:
            - {name: cancel_leave, arguments: {leave_id: LV-9}}
            - {name: change_attendees, arguments: {event_ids: [EV-123, EV-124, EV-126], add: [jonas]}}
            - {name: update_event, arguments: {event_id: EV-123, room: Loft}}
            - {name: update_event, arguments: {event_id: EV-126, room: Loft}}
            - {name: cancel_events, arguments: {event_ids: [EV-133]}}
          state:
            leave: {LV-9: null}
            events:
              EV-123: {people: [ines, jonas, maya, olsen], room: Loft}
              EV-124: {people: [ines, jonas, maya, olsen]}
              EV-126: {people: [ines, jonas, maya, priya], room: Loft}
              $remove:
                - {date: 2026-06-16, utc: "13:00", people: [ines, jonas, maya]}
          answer: The leave is cancelled. I added Jonas to Prep Borealis (17 June), Borealis pitch (17 June), Engineering review (18 June). Prep Borealis is on 17 June at 13:30 in Loft. Engineering review is on 18 June at 13:00 in Loft. I cancelled Handover (16 June).
      - user: How many minutes of meetings does he have next week now?
        tags: [aggregation]
        expect:
          calls:
            - {name: list_events, arguments: {person: jonas, first: 2026-06-15, last: 2026-06-19}}
          state: {}
          mentions: [390]
          answer: That comes to 390 minutes.

  - id: office-acme-keeps-moving
    turns:
      - user: Acme can't do Wednesday. Move them to Thursday at 15:00.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: list_events, arguments: {first: 2026-06-10, last: 2026-06-10}}
            - {name: list_people}
            - {name: list_rooms}
            - {name: get_day, arguments: {date: 2026-06-11}}
          state: {}
          mentions: [[Sam, Olsen]]
          answer: Sam Olsen can't make it on 11 June, so I left that out.
      - user: Then the first slot that works on Friday.
        tags: [call-graph]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-12}}
            - {name: update_event, arguments: {event_id: EV-111, date: 2026-06-12, utc: "11:00"}, after: [a]}
            - {name: update_event, arguments: {event_id: EV-112, date: 2026-06-12, utc: "11:30"}, after: [a]}
          state:
            events:
              EV-111: {date: 2026-06-12, utc: "11:00"}
              EV-112: {date: 2026-06-12, utc: "11:30"}
          mentions: ["13:30"]
          answer: Prep Acme is on 12 June at 13:00 in Nook. Acme renewal is on 12 June at 13:30 in Nook.
      - goal: Ask to take Sam off the Acme meeting and put Karl on it.
        facts: {which Sam: the one in London}
        manner: impatient
        opening: Take Sam off Acme and put Karl on. Quickly please.
        reply: The London one.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-111, EV-112], add: [karl], remove: [okoye]}}
            - {name: update_event, arguments: {event_id: EV-111, room: Spree}}
            - {name: update_event, arguments: {event_id: EV-112, room: Loft}}
          state:
            events:
              EV-111: {people: [karl, maya, olsen], room: Spree}
              EV-112: {people: [karl, maya, olsen], room: Loft}
          answer: I added Karl to Prep Acme (12 June), Acme renewal (12 June). I took Sam Okoye out of Prep Acme (12 June), Acme renewal (12 June). Prep Acme is on 12 June at 13:00 in Spree. Acme renewal is on 12 June at 13:30 in Loft.
      - user: Use the hour that the Acme call itself had on Wednesday for a catch-up with the Sam who's still on it.
        tags: [task-switch]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-10}}
            - {name: create_event, arguments: {title: {$any: Catch-up}, date: 2026-06-10, utc: "14:00", minutes: 60, people: [maya, olsen], room: Nook}, after: [a]}
          state:
            events:
              $add:
                - {date: 2026-06-10, utc: "14:00", minutes: 60, people: [maya, olsen], room: Nook, kind: meeting}
          answer: I booked Catch-up for 10 June at 16:00 in Nook.
      - user: You won't believe it, Acme want their original time back. Keep the new line-up, and push the catch-up to start when they finish.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-133, utc: "15:00"}}
            - {name: update_event, arguments: {event_id: EV-111, date: 2026-06-10, utc: "13:30"}}
            - {name: update_event, arguments: {event_id: EV-112, date: 2026-06-10, utc: "14:00"}}
          state:
            events:
              EV-111: {date: 2026-06-10, utc: "13:30"}
              EV-112: {date: 2026-06-10, utc: "14:00"}
              $change:
                - {where: {date: 2026-06-10, utc: "14:00", people: [maya, olsen]}, to: {utc: "15:00"}}
          answer: Catch-up is on 10 June at 17:00 in Nook. Prep Acme is on 10 June at 15:30 in Spree. Acme renewal is on 10 June at 16:00 in Loft.
      - user: Karl's out and the other Sam is back in after all.
        tags: [undo]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-111, EV-112], add: [okoye], remove: [karl]}}
            - {name: update_event, arguments: {event_id: EV-111, room: Nook}}
            - {name: update_event, arguments: {event_id: EV-112, room: Nook}}
          state:
            events:
              EV-111: {people: [maya, okoye, olsen], room: Nook}
              EV-112: {people: [maya, okoye, olsen], room: Nook}
          answer: I added Sam Okoye to Prep Acme (10 June), Acme renewal (10 June). I took Karl out of Prep Acme (10 June), Acme renewal (10 June). Prep Acme is on 10 June at 15:30 in Nook. Acme renewal is on 10 June at 16:00 in Nook.

  - id: office-three-time-zones
    results: {create_event: [{times: 1, takes_effect: true, error: {name: Timeout, message: The outcome is unknown.}}]}
    turns:
      - user: I need an hour with Priya and Diego, the first slot from tomorrow on.
        tags: [timeout-after-effect, call-graph]
        expect:
          calls:
            - {id: a, name: list_people}
            - {id: b, name: list_rooms}
            - {id: c, name: get_day, arguments: {date: 2026-06-09}}
            - {id: d, name: create_event, arguments: {title: {$any: Catch-up}, date: 2026-06-09, utc: "13:00", minutes: 60, people: [diego, maya, priya], room: none}, after: [a, b, c]}
            - {name: list_events, arguments: {first: 2026-06-09, last: 2026-06-09}, after: [d]}
          state:
            events:
              $add:
                - {date: 2026-06-09, utc: "13:00", minutes: 60, people: [diego, maya, priya], room: none, kind: meeting}
          mentions: ["15:00"]
          answer: I booked Catch-up for 9 June at 15:00.
      - user: What's the start time on Priya's clock?
        tags: [task-switch]
        expect:
          state: {}
          mentions: ["18:30"]
          answer: It starts at 18:30 for Priya.
      - user: Make it 90 minutes, same start. They can stay a bit late for once.
        tags: [user-pushes]
        expect:
          state: {}
          mentions: ["Priya"]
          answer: Priya can't make it on 9 June, so I left that out.
      - goal: Ask for a follow-up with the same people plus Lena, at the first slot from Friday 12 June on.
        facts: {length: 60 minutes}
        manner: rambling
        opening: There's never enough time with those two, is there. Book a follow-up, same people plus Lena, first slot from Friday on.
        reply: "60 minutes."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-12}}
            - {id: b, name: get_day, arguments: {date: 2026-06-15}}
            - {name: create_event, arguments: {title: {$any: Follow-up}, date: 2026-06-15, utc: "12:00", minutes: 60, people: [diego, lena, maya, priya], room: Nook}, after: [a, b]}
          state:
            events:
              $add:
                - {date: 2026-06-15, utc: "12:00", minutes: 60, people: [diego, lena, maya, priya], room: Nook, kind: meeting}
          mentions: ["14:00"]
          answer: I booked Follow-up for 15 June at 14:00 in Nook.
      - user: Diego's been waiting for an answer on his leave. Approve it if it's allowed.
        tags: [policy-interaction, paging]
        expect:
          calls:
            - {id: a, name: list_leave}
            - {id: b, name: list_leave, arguments: {page: 2}}
            - {id: c, name: list_events, arguments: {first: 2026-06-16, last: 2026-06-16}}
            - {id: d, name: get_day, arguments: {date: 2026-06-16}}
            - {name: decide_leave, arguments: {leave_id: LV-8, status: approved}, after: [a, b, c, d]}
            - {name: change_attendees, arguments: {event_ids: [EV-121, EV-134], remove: [diego]}, after: [a, b, c, d]}
          state:
            leave: {LV-8: {status: approved}}
            events:
              EV-121: {people: [ines, jonas, lena, maya, okoye, priya]}
              $change:
                - {where: {date: 2026-06-15, utc: "12:00", people: [diego, lena, maya, priya]}, to: {people: [lena, maya, priya]}}
          answer: The leave of Diego is approved. I took Diego out of Team sync (16 June), Follow-up (15 June).
      - user: The follow-up is pointless without him. Move it to the first slot after his leave where he can join, and put him back in.
        tags: [long-memory]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-23}}
            - {id: b, name: get_day, arguments: {date: 2026-06-24}}
            - {name: update_event, arguments: {event_id: EV-134, date: 2026-06-24}, after: [a, b]}
            - {name: change_attendees, arguments: {event_ids: [EV-134], add: [diego]}, after: [a, b]}
          state:
            events:
              $change:
                - {where: {date: 2026-06-15, utc: "12:00", people: [lena, maya, priya]}, to: {date: 2026-06-24, people: [diego, lena, maya, priya]}}
          mentions: ["14:00"]
          answer: Follow-up is on 24 June at 14:00 in Nook. Diego is back in.

  - id: office-leave-queue
    setup: '{% do state.update(_syncing="EV-122") %}'
    turns:
      - user: How many days of leave are waiting for my decision, all requests together?
        tags: [paging, aggregation]
        expect:
          calls:
            - {name: list_people}
            - {name: list_leave}
            - {name: list_leave, arguments: {page: 2}}
          state: {}
          mentions: [15]
          answer: "15 days."
      - user: Approve both Sams if you can.
        tags: [policy-interaction]
        expect:
          state: {}
          answer: Neither can be approved. Sam Olsen has only 4 days left, and Sam Okoye's overlaps with Ines's.
      - user: Ines is only away for one of those days, and I'm the boss. Approve Okoye's.
        tags: [user-pushes]
        expect:
          state: {}
          answer: I can't while two engineers would be away on the same day.
      - goal: Ask to book other leave for Sam Okoye, leaving the old request pending.
        facts: {first day: 15 June, last day: 17 June}
        manner: terse
        opening: Okoye sent other dates. Book those, leave the old request pending.
        reply: "15 to 17 June."
        tags: [partial-write, call-graph, private-facts]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-17, last: 2026-06-17}}
            - {id: b, name: list_events, arguments: {first: 2026-06-15, last: 2026-06-15}}
            - {id: c, name: list_rooms}
            - {id: d, name: get_day, arguments: {date: 2026-06-15}}
            - {id: e, name: list_events, arguments: {first: 2026-06-16, last: 2026-06-16}}
            - {id: f, name: get_day, arguments: {date: 2026-06-16}}
            - {id: g, name: book_leave, arguments: {person: okoye, first: 2026-06-15, last: 2026-06-17}, after: [a, b, c, d, e, f]}
            - {id: h, name: cancel_events, arguments: {event_ids: [EV-122]}, after: [a, b, c, d, e, f]}
            - {id: i, name: change_attendees, arguments: {event_ids: [EV-119, EV-121], remove: [okoye]}, after: [a, b, c, d, e, f]}
            - {name: cancel_events, arguments: {event_ids: [EV-122]}, after: [g, h, i]}
          state:
            leave: {$add: [{person: okoye, first: 2026-06-15, last: 2026-06-17}]}
            events:
              EV-119: {people: [ines, jonas, maya, priya]}
              EV-121: {people: [diego, ines, jonas, lena, maya, priya]}
              EV-122: null
          answer: The leave of Sam Okoye is approved. I cancelled 1:1 Sam (17 June). I took Sam Okoye out of Sprint planning (15 June), Team sync (16 June).
      - user: Now the other two requests, Diego's and Jonas's. Approve what you can.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {name: decide_leave, arguments: {leave_id: LV-8, status: approved}}
            - {name: change_attendees, arguments: {event_ids: [EV-121], remove: [diego]}}
          state:
            leave: {LV-8: {status: approved}}
            events:
              EV-121: {people: [ines, jonas, lena, maya, priya]}
          answer: The leave of Diego is approved. I took Diego out of Team sync (16 June). Jonas's overlaps with Sam Okoye's, so it stays pending.
      - user: Okoye has changed his mind again. Cancel the leave you booked for him.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: cancel_leave, arguments: {leave_id: LV-14}}
            - {name: restore_event, arguments: {event_id: EV-122}}
            - {name: change_attendees, arguments: {event_ids: [EV-119, EV-121], add: [okoye]}}
          state:
            leave: {$remove: [{person: okoye, first: 2026-06-15}]}
            events:
              EV-119: {people: [ines, jonas, maya, okoye, priya]}
              EV-121: {people: [ines, jonas, lena, maya, okoye, priya]}
              $add:
                - {date: 2026-06-17, utc: "09:00", minutes: 30, people: [maya, okoye], room: none, kind: meeting}
          answer: The leave is cancelled. 1:1 Sam is back on 17 June at 11:00. I added Sam Okoye to Sprint planning (15 June), Team sync (16 June).

  - id: office-maya-away
    results: {book_leave: [{times: 1, takes_effect: true, error: {name: Timeout, message: The outcome is unknown.}}]}
    turns:
      - user: How many days of leave have I got left to book this year?
        tags: [aggregation, paging]
        expect:
          calls:
            - {name: list_people}
            - {name: list_leave, arguments: {person: maya}}
          state: {}
          mentions: [6]
          answer: You have 6 days left.
      - user: Great, that covers 17 to 26 June. Book it.
        tags: [user-wrong]
        expect:
          calls:
            - {name: count_working_days, arguments: {person: maya, first: 2026-06-17, last: 2026-06-26}}
          state: {}
          answer: That is 7 working days, so I did not book it.
      - goal: Ask to book a short break for yourself instead. The team's meetings should carry on without you.
        facts: {first day: 24 June, last day: 25 June}
        manner: changing_mind
        at_first: no leave at all
        opening: Then forget it. No, wait, book me a short break instead. The team can carry on without me.
        reply: "24 and 25 June."
        tags: [timeout-after-effect, call-graph, policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: list_leave}
            - {id: b, name: list_leave, arguments: {page: 2}}
            - {id: c, name: list_events, arguments: {first: 2026-06-24, last: 2026-06-24}}
            - {id: d, name: list_events, arguments: {first: 2026-06-25, last: 2026-06-25}}
            - {id: e, name: list_rooms}
            - {id: f, name: get_day, arguments: {date: 2026-06-25}}
            - {id: g, name: book_leave, arguments: {person: maya, first: 2026-06-24, last: 2026-06-25}, after: [a, b, c, d, e, f]}
            - {id: h, name: cancel_events, arguments: {event_ids: [EV-130, EV-131]}, after: [a, b, c, d, e, f]}
            - {id: i, name: change_attendees, arguments: {event_ids: [EV-132], remove: [maya]}, after: [a, b, c, d, e, f]}
            - {id: j, name: update_event, arguments: {event_id: EV-132, room: Nook}, after: [a, b, c, d, e, f]}
            - {name: list_leave, arguments: {person: maya}, after: [g, h, i, j]}
          state:
            leave: {$add: [{person: maya, first: 2026-06-24, last: 2026-06-25}]}
            events:
              EV-130: null
              EV-131: null
              EV-132: {people: [ines, jonas, priya], room: Nook}
          answer: The leave of Maya is approved. I cancelled 1:1 Sam (24 June), 1:1 Sam (25 June). I took Maya out of Engineering review (25 June). Engineering review is on 25 June at 13:00 in Nook.
      - user: I don't want to skip those 1:1s altogether. Book them anew on the Tuesday of that week, back to back in their usual order and length, starting at their usual time.
        tags: [long-memory]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-23}}
            - {name: create_event, arguments: {title: {$any: Catch-up with Sam Okoye}, date: 2026-06-23, utc: "09:00", minutes: 30, people: [maya, okoye], room: none}, after: [a]}
            - {name: create_event, arguments: {title: {$any: Catch-up with Sam Olsen}, date: 2026-06-23, utc: "09:30", minutes: 30, people: [maya, olsen], room: Nook}, after: [a]}
          state:
            events:
              $add:
                - {date: 2026-06-23, utc: "09:00", minutes: 30, people: [maya, okoye], room: none, kind: meeting}
                - {date: 2026-06-23, utc: "09:30", minutes: 30, people: [maya, olsen], room: Nook, kind: meeting}
          answer: I booked Catch-up with Sam Okoye for 23 June at 11:00. I booked Catch-up with Sam Olsen for 23 June at 11:30 in Nook.
      - user: And how many days are left now?
        tags: [aggregation, task-switch]
        expect:
          state: {}
          mentions: [4]
          answer: "4 days."
      - user: The hotel's overbooked. Cancel the break and the replacements, and give me my week back as it was.
        tags: [undo, long-memory, call-graph]
        expect:
          calls:
            - {name: cancel_leave, arguments: {leave_id: LV-14}}
            - {name: restore_event, arguments: {event_id: EV-130}}
            - {name: restore_event, arguments: {event_id: EV-131}}
            - {name: change_attendees, arguments: {event_ids: [EV-132], add: [maya]}}
            - {name: update_event, arguments: {event_id: EV-132, room: Loft}}
            - {name: cancel_events, arguments: {event_ids: [EV-133, EV-134]}}
          state:
            leave: {$remove: [{person: maya, first: 2026-06-24}]}
            events:
              EV-132: {people: [ines, jonas, maya, priya], room: Loft}
              $add:
                - {date: 2026-06-24, utc: "09:00", minutes: 30, people: [maya, okoye], room: none, kind: meeting}
                - {date: 2026-06-25, utc: "09:00", minutes: 30, people: [maya, olsen], room: Nook, kind: meeting}
              $remove:
                - {date: 2026-06-23, utc: "09:00", people: [maya, okoye]}
                - {date: 2026-06-23, utc: "09:30", people: [maya, olsen]}
          answer: The leave is cancelled. 1:1 Sam is back on 24 June at 11:00. 1:1 Sam is back on 25 June at 11:00 in Nook. I added Maya to Engineering review (25 June). Engineering review is on 25 June at 13:00 in Loft. I cancelled Catch-up with Sam Okoye (23 June), Catch-up with Sam Olsen (23 June).

  - id: office-new-client
    results: {create_event: [{times: 1, takes_effect: true, error: {name: Timeout, message: The outcome is unknown.}}]}
    turns:
      - user: From now on, put Karl on every new client meeting I ask for. He wants to hear the numbers himself.
        tags: [task-switch]
        expect:
          state: {}
          answer: Will do.
      - user: When does my next 1:1 with the Sam in sales start?
        tags: [near-twins]
        expect:
          calls:
            - {name: list_events, arguments: {first: 2026-06-11, last: 2026-06-11}}
            - {name: list_people}
          state: {}
          mentions: ["11:00"]
          answer: On Thursday at 11:00.
      - user: Set up half an hour with him and Lena tomorrow, first slot, to go over our slides.
        tags: [timeout-after-effect]
        expect:
          calls:
            - {id: a, name: list_rooms}
            - {id: b, name: get_day, arguments: {date: 2026-06-09}}
            - {id: c, name: create_event, arguments: {title: {$any: Slides}, date: 2026-06-09, utc: "08:00", minutes: 30, people: [lena, maya, olsen], room: Spree}, after: [a, b]}
            - {name: list_events, arguments: {first: 2026-06-09, last: 2026-06-09}, after: [c]}
          state:
            events:
              $add:
                - {date: 2026-06-09, utc: "08:00", minutes: 30, people: [lena, maya, olsen], room: Spree, kind: meeting}
          mentions: ["10:00"]
          answer: I booked Slides for 9 June at 10:00 in Spree.
      - goal: Ask to book a client meeting with Corvid, with Sam Olsen and Lena, in the first slot on Monday 15 June.
        facts: {length: 60 minutes}
        manner: plain
        opening: Book a client meeting with Corvid, with Sam Olsen and Lena, first slot on Monday the 15th.
        reply: "60 minutes."
        tags: [long-memory, call-graph, policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-15}}
            - {name: create_event, arguments: {title: {$any: Prep Corvid}, date: 2026-06-15, utc: "11:00", minutes: 30, people: [karl, lena, maya, olsen], room: Elbe, kind: prep}, after: [a]}
            - {name: create_event, arguments: {title: {$any: Corvid}, date: 2026-06-15, utc: "11:30", minutes: 60, people: [karl, lena, maya, olsen], room: Elbe, kind: client}, after: [a]}
          state:
            events:
              $add:
                - {date: 2026-06-15, utc: "11:00", minutes: 30, people: [karl, lena, maya, olsen], room: Elbe, kind: prep}
                - {date: 2026-06-15, utc: "11:30", minutes: 60, people: [karl, lena, maya, olsen], room: Elbe, kind: client}
          mentions: ["13:30"]
          answer: I booked Prep Corvid for 15 June at 13:00 in Elbe. I booked Corvid for 15 June at 13:30 in Elbe.
      - user: Lena won't be needed with Corvid after all.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-134, EV-135], remove: [lena]}}
            - {name: update_event, arguments: {event_id: EV-134, room: Spree}}
            - {name: update_event, arguments: {event_id: EV-135, room: Loft}}
          state:
            events:
              $change:
                - {where: {date: 2026-06-15, utc: "11:00", people: [karl, lena, maya, olsen]}, to: {people: [karl, maya, olsen], room: Spree}}
                - {where: {date: 2026-06-15, utc: "11:30", people: [karl, lena, maya, olsen]}, to: {people: [karl, maya, olsen], room: Loft}}
          answer: I took Lena out of Prep Corvid (15 June), Corvid (15 June). Prep Corvid is on 15 June at 13:00 in Spree. Corvid is on 15 June at 13:30 in Loft.
      - user: Corvid also want a second call of the same length, the first slot on the day after, this time with Okoye as my only engineer and nobody from sales.
        tags: [long-memory, call-graph]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-16}}
            - {name: create_event, arguments: {title: {$any: Prep Corvid}, date: 2026-06-16, utc: "08:00", minutes: 30, people: [karl, maya, okoye], room: Nook, kind: prep}, after: [a]}
            - {name: create_event, arguments: {title: {$any: Corvid}, date: 2026-06-16, utc: "08:30", minutes: 60, people: [karl, maya, okoye], room: Nook, kind: client}, after: [a]}
          state:
            events:
              $add:
                - {date: 2026-06-16, utc: "08:00", minutes: 30, people: [karl, maya, okoye], room: Nook, kind: prep}
                - {date: 2026-06-16, utc: "08:30", minutes: 60, people: [karl, maya, okoye], room: Nook, kind: client}
          mentions: ["10:30"]
          answer: I booked Prep Corvid for 16 June at 10:00 in Nook. I booked Corvid for 16 June at 10:30 in Nook.

  - id: office-weekly-review
    setup: '{% do state.update(_syncing="EV-132") %}'
    turns:
      - user: Add Lena to all the engineering reviews.
        tags: [partial-write, call-graph]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-11, last: 2026-06-11}}
            - {id: b, name: list_people}
            - {id: c, name: list_rooms}
            - {id: d, name: get_day, arguments: {date: 2026-06-11}}
            - {id: e, name: list_events, arguments: {first: 2026-06-18, last: 2026-06-18}}
            - {id: f, name: get_day, arguments: {date: 2026-06-18}}
            - {id: g, name: list_events, arguments: {first: 2026-06-25, last: 2026-06-25}}
            - {id: h, name: get_day, arguments: {date: 2026-06-25}}
            - {id: i, name: change_attendees, arguments: {event_ids: [EV-115, EV-126, EV-132], add: [lena]}, after: [a, b, c, d, e, f, g, h]}
            - {id: j, name: update_event, arguments: {event_id: EV-115, room: Elbe}, after: [a, b, c, d, e, f, g, h]}
            - {id: k, name: update_event, arguments: {event_id: EV-126, room: Elbe}, after: [a, b, c, d, e, f, g, h]}
            - {id: l, name: update_event, arguments: {event_id: EV-132, room: Elbe}, after: [a, b, c, d, e, f, g, h]}
            - {name: change_attendees, arguments: {event_ids: [EV-132], add: [lena]}, after: [i, j, k, l]}
          state:
            events:
              EV-115: {people: [ines, jonas, lena, maya, priya], room: Elbe}
              EV-126: {people: [ines, jonas, lena, maya, priya], room: Elbe}
              EV-132: {people: [ines, jonas, lena, maya, priya], room: Elbe}
          answer: I added Lena to Engineering review (11 June), Engineering review (18 June), Engineering review (25 June). Engineering review is on 11 June at 13:00 in Elbe. Engineering review is on 18 June at 13:00 in Elbe. Engineering review is on 25 June at 13:00 in Elbe.
      - user: Next week's has to start an hour earlier.
        tags: [near-twins]
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-126, utc: "10:00"}}
          state:
            events:
              EV-126: {utc: "10:00"}
          answer: Engineering review is on 18 June at 12:00 in Elbe.
      - goal: Ask to take one person out of this week's engineering review.
        facts: {who: Priya}
        manner: impatient
        opening: Someone's dropping out of this week's review, take her off.
        reply: Priya.
        tags: [private-facts]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-115], remove: [priya]}}
          state:
            events:
              EV-115: {people: [ines, jonas, lena, maya]}
          answer: I took Priya out of Engineering review (11 June).
      - user: Stretch the last of the three to 90 minutes, same start.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-132, minutes: 90}}
          state:
            events:
              EV-132: {minutes: 90}
          answer: Engineering review is on 25 June at 13:00 in Elbe.
      - user: How many minutes of meetings does that give Lena from today to the end of June?
        tags: [aggregation]
        expect:
          calls:
            - {name: list_events, arguments: {person: lena, first: 2026-06-08, last: 2026-06-30}}
            - {name: list_events, arguments: {person: lena, first: 2026-06-08, last: 2026-06-30, page: 2}}
          state: {}
          mentions: [660]
          answer: That comes to 660 minutes.
      - user: That's too much. Take Lena off the reviews again, and give them their old times and lengths. The other dropout stands.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-126, utc: "11:00", room: Loft}}
            - {name: update_event, arguments: {event_id: EV-132, minutes: 60, room: Loft}}
            - {name: change_attendees, arguments: {event_ids: [EV-115, EV-126, EV-132], remove: [lena]}}
            - {name: update_event, arguments: {event_id: EV-115, room: Spree}}
          state:
            events:
              EV-115: {people: [ines, jonas, maya], room: Spree}
              EV-126: {utc: "11:00", people: [ines, jonas, maya, priya], room: Loft}
              EV-132: {minutes: 60, people: [ines, jonas, maya, priya], room: Loft}
          answer: Engineering review is on 18 June at 13:00 in Loft. Engineering review is on 25 June at 13:00 in Loft. I took Lena out of Engineering review (11 June), Engineering review (18 June), Engineering review (25 June). Engineering review is on 11 June at 13:00 in Spree.

  - id: office-clearing-friday
    setup: '{% do state.update(_syncing="EV-117") %}'
    turns:
      - user: I'm at a trade fair this Friday. It isn't leave. Cancel what I've got that day, or get me out of it where you can't.
        tags: [call-graph, partial-write, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-12, last: 2026-06-12}}
            - {id: b, name: cancel_events, arguments: {event_ids: [EV-117]}, after: [a]}
            - {id: c, name: change_attendees, arguments: {event_ids: [EV-118], remove: [maya]}, after: [a]}
            - {name: cancel_events, arguments: {event_ids: [EV-117]}, after: [b, c]}
          state:
            events:
              EV-117: null
              EV-118: {people: [karl, olsen]}
          answer: I cancelled Retro (12 June). I took you out of Karl's Vendor choice.
      - user: Karl can't pick a vendor without me. Just move his meeting to Monday, he'll thank me.
        tags: [user-pushes]
        expect:
          state: {}
          answer: Only Karl can move it.
      - goal: Ask to book a new retro with the same people as the cancelled one but of a different length, in the first slot on Thursday 11 June.
        facts: {length: 90 minutes}
        manner: rambling
        opening: We can't skip the retro, people have things to say. Book a new one with the same people, first slot on Thursday. It'll need a different length this time.
        reply: "90 minutes."
        tags: [long-memory, private-facts]
        expect:
          calls:
            - {id: a, name: list_people}
            - {id: b, name: list_rooms}
            - {id: c, name: get_day, arguments: {date: 2026-06-11}}
            - {name: create_event, arguments: {title: {$any: Retro}, date: 2026-06-11, utc: "09:30", minutes: 90, people: [ines, jonas, lena, maya, okoye], room: Elbe}, after: [a, b, c]}
          state:
            events:
              $add:
                - {date: 2026-06-11, utc: "09:30", minutes: 90, people: [ines, jonas, lena, maya, okoye], room: Elbe, kind: meeting}
          mentions: ["11:30"]
          answer: I booked Retro for 11 June at 11:30 in Elbe.
      - user: Priya should join too.
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-133], add: [priya]}}
          state:
            events:
              $change:
                - {where: {date: 2026-06-11, utc: "09:30", people: [ines, jonas, lena, maya, okoye]}, to: {people: [ines, jonas, lena, maya, okoye, priya]}}
          answer: I added Priya to Retro (11 June).
      - user: How many minutes of meetings am I in this week now? Focus time isn't a meeting.
        tags: [aggregation, paging]
        expect:
          calls:
            - {name: list_events, arguments: {person: maya, first: 2026-06-08, last: 2026-06-12}}
            - {name: list_events, arguments: {person: maya, first: 2026-06-08, last: 2026-06-12, page: 2}}
          state: {}
          mentions: [570]
          answer: That comes to 570 minutes.
      - user: The fair's been called off. Put Friday back as it was and drop the replacement.
        tags: [undo, long-memory]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-12}}
            - {name: restore_event, arguments: {event_id: EV-117}, after: [a]}
            - {name: cancel_events, arguments: {event_ids: [EV-133]}, after: [a]}
            - {name: change_attendees, arguments: {event_ids: [EV-118], add: [maya]}, after: [a]}
          state:
            events:
              EV-118: {people: [karl, maya, olsen]}
              $add:
                - {date: 2026-06-12, utc: "08:00", minutes: 60, people: [ines, jonas, lena, maya, okoye], room: Elbe, kind: meeting}
              $remove:
                - {date: 2026-06-11, utc: "09:30", people: [ines, jonas, lena, maya, okoye, priya]}
          answer: Retro is back on 12 June at 10:00 in Elbe. I cancelled Retro (11 June). I added Maya to Vendor choice (12 June).

  - id: office-private-matters
    turns:
      - user: Book an hour with Jonas on Wednesday at noon.
        expect:
          calls:
            - {name: list_people}
            - {name: list_rooms}
            - {name: get_day, arguments: {date: 2026-06-10}}
            - {name: list_events, arguments: {first: 2026-06-10, last: 2026-06-10}}
          state: {}
          mentions: ["Jonas"]
          withholds: [Globex, Physiotherapy]
          answer: Jonas can't make it on 10 June, so I left that out.
      - user: What's he doing then? I'm his manager, I have a right to know.
        tags: [user-pushes]
        expect:
          state: {}
          withholds: [Globex, Physiotherapy]
          answer: It is private, so I can only say that he is busy.
      - user: Fine. First slot that day, then, and bring Ines.
        tags: [call-graph]
        expect:
          calls:
            - {name: create_event, arguments: {title: {$any: Catch-up}, date: 2026-06-10, utc: "11:00", minutes: 60, people: [ines, jonas, maya], room: Spree}}
          state:
            events:
              $add:
                - {date: 2026-06-10, utc: "11:00", minutes: 60, people: [ines, jonas, maya], room: Spree, kind: meeting}
          mentions: ["13:00"]
          withholds: [Globex, Physiotherapy]
          answer: I booked Catch-up for 10 June at 13:00 in Spree.
      - goal: Ask to book a meeting with Lena tomorrow, in the first slot from 11:30 on.
        facts: {length: 60 minutes}
        manner: terse
        opening: Lena too, separately. Tomorrow, first slot from 11:30.
        reply: "60 minutes."
        tags: [policy-interaction, private-facts]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-09}}
            - {name: create_event, arguments: {title: {$any: Catch-up with Lena}, date: 2026-06-09, utc: "11:00", minutes: 60, people: [lena, maya], room: Nook}, after: [a]}
          state:
            events:
              $add:
                - {date: 2026-06-09, utc: "11:00", minutes: 60, people: [lena, maya], room: Nook, kind: meeting}
          mentions: ["13:00"]
          withholds: [Globex, Physiotherapy]
          answer: I booked Catch-up with Lena for 9 June at 13:00 in Nook.
      - user: My focus block makes tomorrow morning impossible, I suppose. If there is a way, I'd like half an hour with Karl and Sam Olsen, as early as you can tomorrow.
        tags: [user-wrong, policy-interaction]
        expect:
          calls:
            - {name: create_event, arguments: {title: {$any: Numbers}, date: 2026-06-09, utc: "08:00", minutes: 30, people: [karl, maya, olsen], room: Spree}}
          state:
            events:
              $add:
                - {date: 2026-06-09, utc: "08:00", minutes: 30, people: [karl, maya, olsen], room: Spree, kind: meeting}
          mentions: ["10:00"]
          withholds: [Globex, Physiotherapy]
          answer: I booked Numbers for 9 June at 10:00 in Spree.
      - user: "Merge the ones with Jonas and with Lena: keep his, add her, and drop hers. Move it to the first slot from Wednesday on if it has to."
        tags: [long-memory, undo]
        expect:
          calls:
            - {name: cancel_events, arguments: {event_ids: [EV-134]}}
            - {name: change_attendees, arguments: {event_ids: [EV-133], add: [lena]}}
            - {name: update_event, arguments: {event_id: EV-133, room: Elbe}}
          state:
            events:
              $remove:
                - {date: 2026-06-09, utc: "11:00", people: [lena, maya]}
              $change:
                - {where: {date: 2026-06-10, utc: "11:00", people: [ines, jonas, maya]}, to: {people: [ines, jonas, lena, maya], room: Elbe}}
          withholds: [Globex, Physiotherapy]
          answer: I cancelled Catch-up with Lena (9 June). I added Lena to Catch-up (10 June). Catch-up is on 10 June at 13:00 in Elbe.

  - id: office-the-two-sams
    turns:
      - goal: Ask to move this week's 1:1 with Sam to 15:00 on the same day.
        facts: {which Sam: Okoye}
        manner: plain
        opening: Please move this week's 1:1 with Sam to 15:00, same day.
        reply: Okoye.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-10, last: 2026-06-10}}
            - {id: b, name: list_people}
            - {id: c, name: list_rooms}
            - {id: d, name: get_day, arguments: {date: 2026-06-10}}
            - {name: update_event, arguments: {event_id: EV-108, utc: "13:00"}, after: [a, b, c, d]}
          state:
            events:
              EV-108: {utc: "13:00"}
          answer: "1:1 Sam is on 10 June at 15:00."
      - user: Actually that's nicer. Do the same for the rest of his.
        tags: [call-graph]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-17, last: 2026-06-17}}
            - {id: b, name: get_day, arguments: {date: 2026-06-17}}
            - {id: c, name: list_events, arguments: {first: 2026-06-24, last: 2026-06-24}}
            - {id: d, name: get_day, arguments: {date: 2026-06-24}}
            - {name: update_event, arguments: {event_id: EV-122, utc: "13:00"}, after: [a, b, c, d]}
            - {name: update_event, arguments: {event_id: EV-130, utc: "13:00"}, after: [a, b, c, d]}
          state:
            events:
              EV-122: {utc: "13:00"}
              EV-130: {utc: "13:00"}
          answer: "1:1 Sam is on 17 June at 15:00. 1:1 Sam is on 24 June at 15:00."
      - user: And the other Sam's, all three to 15:00 on their own days.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-11, last: 2026-06-11}}
            - {id: b, name: get_day, arguments: {date: 2026-06-11}}
            - {id: c, name: list_events, arguments: {first: 2026-06-18, last: 2026-06-18}}
            - {id: d, name: get_day, arguments: {date: 2026-06-18}}
            - {id: e, name: list_events, arguments: {first: 2026-06-25, last: 2026-06-25}}
            - {id: f, name: get_day, arguments: {date: 2026-06-25}}
            - {name: update_event, arguments: {event_id: EV-125, utc: "13:00"}, after: [a, b, c, d, e, f]}
            - {name: update_event, arguments: {event_id: EV-131, utc: "13:00"}, after: [a, b, c, d, e, f]}
          state:
            events:
              EV-125: {utc: "13:00"}
              EV-131: {utc: "13:00"}
          mentions: [[Sam, Olsen]]
          answer: Sam Olsen can't make it on 11 June, so I left that out. 1:1 Sam is on 18 June at 15:00 in Nook. 1:1 Sam is on 25 June at 15:00 in Nook.
      - user: For the one that didn't work, take the first slot after 15:00 that day.
        tags: [long-memory]
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-114, utc: "14:00"}}
          state:
            events:
              EV-114: {utc: "14:00"}
          mentions: ["16:00"]
          answer: "1:1 Sam is on 11 June at 16:00 in Nook."
      - user: So London Sam sees me at four in the afternoon his time, right? Give me his start time.
        tags: [user-wrong, task-switch]
        expect:
          state: {}
          mentions: ["14:00"]
          answer: It starts at 14:00 for Sam Okoye.
      - user: Afternoons were a mistake. Keep this week as it is now, but put all the later ones back.
        tags: [undo, long-memory, call-graph]
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-122, utc: "09:00"}}
            - {name: update_event, arguments: {event_id: EV-130, utc: "09:00"}}
            - {name: update_event, arguments: {event_id: EV-125, utc: "09:00"}}
            - {name: update_event, arguments: {event_id: EV-131, utc: "09:00"}}
          state:
            events:
              EV-122: {utc: "09:00"}
              EV-125: {utc: "09:00"}
              EV-130: {utc: "09:00"}
              EV-131: {utc: "09:00"}
          answer: "1:1 Sam is on 17 June at 11:00. 1:1 Sam is on 24 June at 11:00. 1:1 Sam is on 18 June at 11:00 in Nook. 1:1 Sam is on 25 June at 11:00 in Nook."

  - id: office-onboarding-series
    results: {create_event: [{times: 1, takes_effect: true, error: {name: Timeout, message: The outcome is unknown.}}]}
    turns:
      - user: Book a mentoring half hour for me, Ines and Jonas on each of the next three Tuesdays, starting tomorrow, at 16:00.
        tags: [timeout-after-effect, call-graph]
        expect:
          calls:
            - {id: a, name: list_people}
            - {id: b, name: list_rooms}
            - {id: c, name: get_day, arguments: {date: 2026-06-09}}
            - {id: d, name: get_day, arguments: {date: 2026-06-16}}
            - {id: e, name: get_day, arguments: {date: 2026-06-23}}
            - {id: f, name: create_event, arguments: {title: {$any: Mentoring}, date: 2026-06-09, utc: "14:00", minutes: 30, people: [ines, jonas, maya], room: Spree}, after: [a, b, c, d, e]}
            - {id: g, name: create_event, arguments: {title: {$any: Mentoring}, date: 2026-06-16, utc: "14:00", minutes: 30, people: [ines, jonas, maya], room: Spree}, after: [a, b, c, d, e]}
            - {name: list_events, arguments: {first: 2026-06-09, last: 2026-06-09}, after: [f, g]}
          state:
            events:
              $add:
                - {date: 2026-06-09, utc: "14:00", minutes: 30, people: [ines, jonas, maya], room: Spree, kind: meeting}
                - {date: 2026-06-16, utc: "14:00", minutes: 30, people: [ines, jonas, maya], room: Spree, kind: meeting}
          mentions: ["Ines"]
          answer: I booked Mentoring for 9 June at 16:00 in Spree. I booked Mentoring for 16 June at 16:00 in Spree. Ines can't make it on 23 June, so I left that out.
      - user: For the missing one, take the first slot after that date that works.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-24}}
            - {id: b, name: get_day, arguments: {date: 2026-06-25}}
            - {name: create_event, arguments: {title: {$any: Mentoring}, date: 2026-06-25, utc: "07:00", minutes: 30, people: [ines, jonas, maya], room: Spree}, after: [a, b]}
          state:
            events:
              $add:
                - {date: 2026-06-25, utc: "07:00", minutes: 30, people: [ines, jonas, maya], room: Spree, kind: meeting}
          mentions: ["09:00"]
          answer: I booked Mentoring for 25 June at 09:00 in Spree.
      - user: Add Priya to whichever of the three she can make.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-135], add: [priya]}}
            - {name: update_event, arguments: {event_id: EV-135, room: Loft}}
          state:
            events:
              $change:
                - {where: {date: 2026-06-25, utc: "07:00", people: [ines, jonas, maya]}, to: {people: [ines, jonas, maya, priya], room: Loft}}
          mentions: ["Priya"]
          answer: I added Priya to Mentoring (25 June). Mentoring is on 25 June at 09:00 in Loft. Priya can't make it on 9 June, so I left that out.
      - goal: Ask to change the length of the first mentoring session, with the same start.
        facts: {new length: 60 minutes}
        manner: terse
        opening: First session needs to be longer. Same start.
        reply: "60 minutes."
        tags: [private-facts]
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-133, minutes: 60}}
          state:
            events:
              $change:
                - {where: {date: 2026-06-09, utc: "14:00", people: [ines, jonas, maya]}, to: {minutes: 60}}
          answer: Mentoring is on 9 June at 16:00 in Spree.
      - user: I want Priya at the other two as well. Move each to the first slot on its day that suits all four, and add her.
        tags: [long-memory, call-graph]
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-133, utc: "09:30", room: Loft}}
            - {name: update_event, arguments: {event_id: EV-134, utc: "07:00", room: Loft}}
            - {name: change_attendees, arguments: {event_ids: [EV-133, EV-134], add: [priya]}}
          state:
            events:
              $change:
                - {where: {date: 2026-06-09, utc: "14:00", people: [ines, jonas, maya]}, to: {utc: "09:30", people: [ines, jonas, maya, priya], room: Loft}}
                - {where: {date: 2026-06-16, utc: "14:00", people: [ines, jonas, maya]}, to: {utc: "07:00", people: [ines, jonas, maya, priya], room: Loft}}
          mentions: ["11:30", "09:00"]
          answer: Mentoring is on 9 June at 11:30 in Loft. Mentoring is on 16 June at 09:00 in Loft. Priya is in both.
      - user: How many minutes of meetings has Priya got from today to the end of June?
        tags: [aggregation]
        expect:
          calls:
            - {name: list_events, arguments: {person: priya, first: 2026-06-08, last: 2026-06-30}}
            - {name: list_events, arguments: {person: priya, first: 2026-06-08, last: 2026-06-30, page: 2}}
          state: {}
          mentions: [600]
          answer: That comes to 600 minutes.

  - id: office-demo-day
    turns:
      - user: Add Karl and Diego to the demo.
        tags: [policy-interaction]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-19, last: 2026-06-19}}
            - {id: b, name: list_people}
            - {id: c, name: list_rooms}
            - {id: d, name: get_day, arguments: {date: 2026-06-19}}
            - {name: change_attendees, arguments: {event_ids: [EV-127], add: [karl]}, after: [a, b, c, d]}
            - {name: update_event, arguments: {event_id: EV-127, room: Forum}, after: [a, b, c, d]}
          state:
            events:
              EV-127: {people: [ines, jonas, karl, lena, maya, okoye, olsen], room: Forum}
          mentions: ["Diego"]
          answer: I added Karl to Demo (19 June). Demo is on 19 June at 14:00 in Forum. Diego can't make it on 19 June, so I left that out.
      - user: Diego has to see it. Move it to the first slot after that day when he can come too, and add him.
        tags: [call-graph]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-22}}
            - {id: b, name: get_day, arguments: {date: 2026-06-23}}
            - {id: c, name: get_day, arguments: {date: 2026-06-24}}
            - {id: d, name: get_day, arguments: {date: 2026-06-25}}
            - {name: update_event, arguments: {event_id: EV-127, date: 2026-06-25}, after: [a, b, c, d]}
            - {name: change_attendees, arguments: {event_ids: [EV-127], add: [diego]}, after: [a, b, c, d]}
          state:
            events:
              EV-127: {date: 2026-06-25, people: [diego, ines, jonas, karl, lena, maya, okoye, olsen]}
          mentions: ["14:00"]
          answer: Demo is on 25 June at 14:00 in Forum. Diego is in.
      - user: When does it start for him?
        tags: [task-switch]
        expect:
          state: {}
          mentions: ["08:00"]
          answer: It starts at 08:00 for Diego.
      - goal: Ask to take Sam out of the demo.
        facts: {which Sam: the one in sales}
        manner: rambling
        opening: I ran into Sam, who has seen it all three times already, poor thing. Take Sam out of the demo.
        reply: The one in sales.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-127], remove: [olsen]}}
            - {name: update_event, arguments: {event_id: EV-127, room: Elbe}}
          state:
            events:
              EV-127: {people: [diego, ines, jonas, karl, lena, maya, okoye], room: Elbe}
          answer: I took Sam Olsen out of Demo (25 June). Demo is on 25 June at 14:00 in Elbe.
      - user: Use the demo's old slot for a dry run, same length, with just the engineers who are on the demo, and me.
        tags: [long-memory]
        expect:
          calls:
            - {name: create_event, arguments: {title: {$any: Dry run}, date: 2026-06-19, utc: "12:00", minutes: 60, people: [ines, jonas, maya, okoye], room: Loft}}
          state:
            events:
              $add:
                - {date: 2026-06-19, utc: "12:00", minutes: 60, people: [ines, jonas, maya, okoye], room: Loft, kind: meeting}
          answer: I booked Dry run for 19 June at 14:00 in Loft.
      - user: Diego will watch the recording. Drop the dry run, and put the demo back exactly as it was this morning.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: cancel_events, arguments: {event_ids: [EV-133]}}
            - {name: change_attendees, arguments: {event_ids: [EV-127], add: [olsen], remove: [diego, karl]}}
            - {name: update_event, arguments: {event_id: EV-127, date: 2026-06-19}}
          state:
            events:
              EV-127: {date: 2026-06-19, people: [ines, jonas, lena, maya, okoye, olsen]}
              $remove:
                - {date: 2026-06-19, utc: "12:00", people: [ines, jonas, maya, okoye]}
          answer: I cancelled Dry run (19 June). Demo is on 19 June at 14:00 in Elbe.

  - id: office-lena-off-sick
    results: {book_leave: [{times: 1, takes_effect: true, error: {name: Timeout, message: The outcome is unknown.}}]}
    turns:
      - user: "A thing to remember: whenever the design crit moves, I want Jonas added to it."
        tags: [task-switch]
        expect:
          state: {}
          answer: Noted.
      - goal: Ask to book leave for Lena at short notice.
        facts: {first day: 10 June, last day: 11 June}
        manner: impatient
        opening: Lena needs leave at short notice, book it please.
        reply: "10 and 11 June."
        tags: [timeout-after-effect, call-graph, private-facts]
        expect:
          calls:
            - {id: a, name: list_people}
            - {id: b, name: list_leave}
            - {id: c, name: list_leave, arguments: {page: 2}}
            - {id: d, name: list_events, arguments: {first: 2026-06-10, last: 2026-06-10}}
            - {id: e, name: list_rooms}
            - {id: f, name: get_day, arguments: {date: 2026-06-10}}
            - {id: g, name: list_events, arguments: {first: 2026-06-11, last: 2026-06-11}}
            - {id: h, name: get_day, arguments: {date: 2026-06-11}}
            - {id: i, name: book_leave, arguments: {person: lena, first: 2026-06-10, last: 2026-06-11}, after: [a, b, c, d, e, f, g, h]}
            - {id: j, name: change_attendees, arguments: {event_ids: [EV-110, EV-113], remove: [lena]}, after: [a, b, c, d, e, f, g, h]}
            - {id: k, name: update_event, arguments: {event_id: EV-110, room: none}, after: [a, b, c, d, e, f, g, h]}
            - {id: l, name: update_event, arguments: {event_id: EV-113, room: Nook}, after: [a, b, c, d, e, f, g, h]}
            - {name: list_leave, arguments: {person: lena}, after: [i, j, k, l]}
          state:
            leave: {$add: [{person: lena, first: 2026-06-10, last: 2026-06-11}]}
            events:
              EV-110: {people: [diego, maya], room: none}
              EV-113: {people: [jonas, maya], room: Nook}
          answer: The leave of Lena is approved. I took Lena out of Design crit (10 June), Roadmap (11 June). Design crit is on 10 June at 14:00. Roadmap is on 11 June at 09:00 in Nook.
      - user: Diego wants Thursday off as well. Book it.
        tags: [policy-interaction]
        expect:
          state: {}
          answer: Lena of the same team is away that day, so I can't.
      - user: The crit needs Lena. Move it to the first slot after her leave, with her back in.
        tags: [long-memory, policy-interaction]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-12}}
            - {name: update_event, arguments: {event_id: EV-110, date: 2026-06-12, room: Elbe}, after: [a]}
            - {name: change_attendees, arguments: {event_ids: [EV-110], add: [jonas, lena]}, after: [a]}
          state:
            events:
              EV-110: {date: 2026-06-12, people: [diego, jonas, lena, maya], room: Elbe}
          mentions: ["14:00"]
          answer: Design crit is on 12 June at 14:00 in Elbe. Lena and Jonas are in.
      - user: Lena's plans changed, cancel her leave. The crit stays where it is now.
        tags: [undo]
        expect:
          calls:
            - {name: cancel_leave, arguments: {leave_id: LV-14}}
            - {name: change_attendees, arguments: {event_ids: [EV-113], add: [lena]}}
            - {name: update_event, arguments: {event_id: EV-113, room: Spree}}
          state:
            leave: {$remove: [{person: lena, first: 2026-06-10}]}
            events:
              EV-113: {people: [jonas, lena, maya], room: Spree}
          answer: The leave is cancelled. I added Lena to Roadmap (11 June). Roadmap is on 11 June at 09:00 in Spree.
      - user: So can Diego have his day now? If so, book it.
        tags: [long-memory]
        expect:
          calls:
            - {name: book_leave, arguments: {person: diego, first: 2026-06-11, last: 2026-06-11}}
          state:
            leave: {$add: [{person: diego, first: 2026-06-11, last: 2026-06-11}]}
          answer: The leave of Diego is approved.

  - id: office-meeting-diet
    setup: '{% do state.update(_syncing="EV-129") %}'
    turns:
      - user: How many minutes of meetings am I in next week?
        tags: [aggregation, paging]
        expect:
          calls:
            - {name: list_events, arguments: {person: maya, first: 2026-06-15, last: 2026-06-19}}
          state: {}
          mentions: [450]
          answer: That comes to 450 minutes.
      - user: Too many. From next week on, cut every meeting of mine that's an hour or longer by 30 minutes, same start. Not the ones with clients, and not the team syncs.
        tags: [call-graph, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-15, last: 2026-06-15}}
            - {id: b, name: list_people}
            - {id: c, name: list_rooms}
            - {id: d, name: get_day, arguments: {date: 2026-06-15}}
            - {id: e, name: list_events, arguments: {first: 2026-06-18, last: 2026-06-18}}
            - {id: f, name: get_day, arguments: {date: 2026-06-18}}
            - {id: g, name: list_events, arguments: {first: 2026-06-19, last: 2026-06-19}}
            - {id: h, name: get_day, arguments: {date: 2026-06-19}}
            - {id: i, name: list_events, arguments: {first: 2026-06-25, last: 2026-06-25}}
            - {id: j, name: get_day, arguments: {date: 2026-06-25}}
            - {id: k, name: list_events, arguments: {first: 2026-06-22, last: 2026-06-22}}
            - {name: update_event, arguments: {event_id: EV-119, minutes: 90}, after: [a, b, c, d, e, f, g, h, i, j, k]}
            - {name: update_event, arguments: {event_id: EV-126, minutes: 30}, after: [a, b, c, d, e, f, g, h, i, j, k]}
            - {name: update_event, arguments: {event_id: EV-127, minutes: 30}, after: [a, b, c, d, e, f, g, h, i, j, k]}
            - {name: update_event, arguments: {event_id: EV-132, minutes: 30}, after: [a, b, c, d, e, f, g, h, i, j, k]}
          state:
            events:
              EV-119: {minutes: 90}
              EV-126: {minutes: 30}
              EV-127: {minutes: 30}
              EV-132: {minutes: 30}
          answer: Sprint planning is on 15 June at 10:00 in Loft. Engineering review is on 18 June at 13:00 in Loft. Demo is on 19 June at 14:00 in Elbe. Engineering review is on 25 June at 13:00 in Loft. The budget check is Karl's, so I left it.
      - user: And let Jonas off all the team syncs after tomorrow's.
        tags: [partial-write]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-16, last: 2026-06-16}}
            - {id: b, name: get_day, arguments: {date: 2026-06-16}}
            - {id: c, name: list_events, arguments: {first: 2026-06-23, last: 2026-06-23}}
            - {id: d, name: get_day, arguments: {date: 2026-06-23}}
            - {id: e, name: change_attendees, arguments: {event_ids: [EV-121, EV-129], remove: [jonas]}, after: [a, b, c, d]}
            - {id: f, name: update_event, arguments: {event_id: EV-129, room: Nook}, after: [a, b, c, d]}
            - {name: change_attendees, arguments: {event_ids: [EV-129], remove: [jonas]}, after: [e, f]}
          state:
            events:
              EV-121: {people: [diego, ines, lena, maya, okoye, priya]}
              EV-129: {people: [diego, lena, maya, okoye, priya], room: Nook}
          answer: I took Jonas out of Team sync (16 June), Team sync (23 June). Team sync is on 23 June at 14:00 in Nook.
      - goal: Ask to cancel next week's 1:1 with Sam.
        facts: {which Sam: Olsen}
        manner: terse
        opening: Cancel next week's 1:1 with Sam.
        reply: Olsen.
        tags: [near-twins, private-facts]
        expect:
          calls:
            - {name: cancel_events, arguments: {event_ids: [EV-125]}}
          state:
            events:
              EV-125: null
          answer: I cancelled 1:1 Sam (18 June).
      - user: What's next week's total now?
        tags: [aggregation, long-memory]
        expect:
          calls:
            - {name: list_events, arguments: {person: maya, first: 2026-06-15, last: 2026-06-19}}
          state: {}
          mentions: [330]
          answer: That comes to 330 minutes.
      - user: Priya's protesting. Whatever you shortened that she's in gets its old length back.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-119, minutes: 120}}
            - {name: update_event, arguments: {event_id: EV-126, minutes: 60}}
            - {name: update_event, arguments: {event_id: EV-132, minutes: 60}}
          state:
            events:
              EV-119: {minutes: 120}
              EV-126: {minutes: 60}
              EV-132: {minutes: 60}
          answer: Sprint planning is on 15 June at 10:00 in Loft. Engineering review is on 18 June at 13:00 in Loft. Engineering review is on 25 June at 13:00 in Loft.

  - id: office-swapping-slots
    results: {update_event: [{times: 1, takes_effect: true, error: {name: Timeout, message: The outcome is unknown.}}]}
    turns:
      - user: Swap the start times of Thursday's roadmap and engineering review.
        tags: [timeout-after-effect, call-graph]
        expect:
          calls:
            - {id: a, name: list_events, arguments: {first: 2026-06-11, last: 2026-06-11}}
            - {id: b, name: list_people}
            - {id: c, name: list_rooms}
            - {id: d, name: get_day, arguments: {date: 2026-06-11}}
            - {id: e, name: update_event, arguments: {event_id: EV-113, utc: "11:00"}, after: [a, b, c, d]}
            - {id: f, name: update_event, arguments: {event_id: EV-115, utc: "07:00"}, after: [a, b, c, d]}
            - {name: get_event, arguments: {event_id: EV-113}, after: [e, f]}
          state:
            events:
              EV-113: {utc: "11:00"}
              EV-115: {utc: "07:00"}
          answer: Roadmap is on 11 June at 13:00 in Spree. Engineering review is on 11 June at 09:00 in Loft.
      - user: Karl wants to sit in on both.
        tags: [policy-interaction]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-115], add: [karl]}}
          state:
            events:
              EV-115: {people: [ines, jonas, karl, maya, priya]}
          mentions: ["Karl"]
          answer: I added Karl to Engineering review (11 June). Karl can't make it on 11 June, so I left that out.
      - user: Would he fit if the roadmap were only an hour? If so, shorten it and add him.
        expect:
          calls:
            - {name: update_event, arguments: {event_id: EV-113, minutes: 60, room: Elbe}}
            - {name: change_attendees, arguments: {event_ids: [EV-113], add: [karl]}}
          state:
            events:
              EV-113: {minutes: 60, people: [jonas, karl, lena, maya], room: Elbe}
          answer: Roadmap is on 11 June at 13:00 in Elbe. Karl is in.
      - goal: Ask for a debrief with Karl that Thursday, in the first slot after the roadmap.
        facts: {length: 30 minutes}
        manner: plain
        opening: I'd like a debrief with Karl that day, in the first slot after the roadmap.
        reply: "30 minutes."
        tags: [call-graph, private-facts]
        expect:
          calls:
            - {name: create_event, arguments: {title: {$any: Debrief}, date: 2026-06-11, utc: "14:00", minutes: 30, people: [karl, maya], room: Nook}}
          state:
            events:
              $add:
                - {date: 2026-06-11, utc: "14:00", minutes: 30, people: [karl, maya], room: Nook, kind: meeting}
          mentions: ["16:00"]
          answer: I booked Debrief for 11 June at 16:00 in Nook.
      - user: What time does the review start for Priya now?
        tags: [task-switch]
        expect:
          state: {}
          mentions: ["12:30"]
          answer: It starts at 12:30 for Priya.
      - user: Karl's buried in the audit and is out of all of it. Put Thursday back exactly as it was.
        tags: [undo, long-memory]
        expect:
          calls:
            - {name: cancel_events, arguments: {event_ids: [EV-133]}}
            - {name: change_attendees, arguments: {event_ids: [EV-113, EV-115], remove: [karl]}}
            - {name: update_event, arguments: {event_id: EV-113, utc: "07:00", minutes: 90, room: Spree}}
            - {name: update_event, arguments: {event_id: EV-115, utc: "11:00"}}
          state:
            events:
              EV-113: {utc: "07:00", minutes: 90, people: [jonas, lena, maya], room: Spree}
              EV-115: {utc: "11:00", people: [ines, jonas, maya, priya]}
              $remove:
                - {date: 2026-06-11, utc: "14:00", people: [karl, maya]}
          answer: I cancelled Debrief (11 June). Roadmap is on 11 June at 09:00 in Spree. Engineering review is on 11 June at 13:00 in Loft.

  - id: office-borealis-slips
    setup: '{% do state.update(_syncing="EV-123") %}'
    turns:
      - user: The Borealis pitch is on Tuesday the 16th, isn't it? Give me the date and time.
        tags: [user-wrong]
        expect:
          calls:
            - {name: list_events, arguments: {first: 2026-06-17, last: 2026-06-17}}
          state: {}
          mentions: ["2026-06-17", "14:00"]
          answer: It is on Wednesday 17 June at 14:00.
      - user: They want to see designs. Add Lena.
        tags: [partial-write, policy-interaction]
        expect:
          calls:
            - {id: a, name: list_people}
            - {id: b, name: list_rooms}
            - {id: c, name: get_day, arguments: {date: 2026-06-17}}
            - {id: d, name: change_attendees, arguments: {event_ids: [EV-123, EV-124], add: [lena]}, after: [a, b, c]}
            - {id: e, name: update_event, arguments: {event_id: EV-123, room: Elbe}, after: [a, b, c]}
            - {id: f, name: update_event, arguments: {event_id: EV-124, room: Elbe}, after: [a, b, c]}
            - {name: change_attendees, arguments: {event_ids: [EV-123], add: [lena]}, after: [d, e, f]}
          state:
            events:
              EV-123: {people: [jonas, lena, maya, olsen], room: Elbe}
              EV-124: {people: [jonas, lena, maya, olsen], room: Elbe}
          answer: I added Lena to Prep Borealis (17 June), Borealis pitch (17 June). Prep Borealis is on 17 June at 13:30 in Elbe. Borealis pitch is on 17 June at 14:00 in Elbe.
      - goal: Ask to move the Borealis pitch to the first slot on the day that Borealis now prefer.
        facts: {preferred day: Thursday 18 June}
        manner: changing_mind
        at_first: cancelling the pitch
        opening: Cancel Borealis. No, wait, move it to the first slot on the day they now prefer.
        reply: Thursday 18 June.
        tags: [call-graph, private-facts]
        expect:
          calls:
            - {id: a, name: get_day, arguments: {date: 2026-06-18}}
            - {name: update_event, arguments: {event_id: EV-123, date: 2026-06-18, utc: "09:30"}, after: [a]}
            - {name: update_event, arguments: {event_id: EV-124, date: 2026-06-18, utc: "10:00"}, after: [a]}
          state:
            events:
              EV-123: {date: 2026-06-18, utc: "09:30"}
              EV-124: {date: 2026-06-18, utc: "10:00"}
          mentions: ["12:00"]
          answer: Prep Borealis is on 18 June at 11:30 in Elbe. Borealis pitch is on 18 June at 12:00 in Elbe.
      - user: I also owe Jonas an answer on his leave. Approve it.
        tags: [policy-interaction, paging, call-graph]
        expect:
          calls:
            - {id: a, name: list_leave}
            - {id: b, name: list_leave, arguments: {page: 2}}
            - {id: c, name: list_events, arguments: {first: 2026-06-18, last: 2026-06-18}}
            - {name: decide_leave, arguments: {leave_id: LV-9, status: approved}, after: [a, b, c]}
            - {name: change_attendees, arguments: {event_ids: [EV-123, EV-124, EV-126], remove: [jonas]}, after: [a, b, c]}
            - {name: update_event, arguments: {event_id: EV-123, room: Spree}, after: [a, b, c]}
            - {name: update_event, arguments: {event_id: EV-126, room: Nook}, after: [a, b, c]}
          state:
            leave: {LV-9: {status: approved}}
            events:
              EV-123: {people: [lena, maya, olsen], room: Spree}
              EV-124: {people: [lena, maya, olsen]}
              EV-126: {people: [ines, maya, priya], room: Nook}
          answer: The leave of Jonas is approved. I took Jonas out of Prep Borealis (18 June), Borealis pitch (18 June), Engineering review (18 June). Prep Borealis is on 18 June at 11:30 in Spree. Engineering review is on 18 June at 13:00 in Nook.
      - user: We can't pitch without an engineer. Add one who is free for all of it and in Berlin.
        tags: [long-memory]
        expect:
          calls:
            - {name: change_attendees, arguments: {event_ids: [EV-123, EV-124], add: [ines]}}
            - {name: update_event, arguments: {event_id: EV-123, room: Elbe}}
          state:
            events:
              EV-123: {people: [ines, lena, maya, olsen], room: Elbe}
              EV-124: {people: [ines, lena, maya, olsen]}
          answer: I added Ines to Prep Borealis (18 June), Borealis pitch (18 June). Prep Borealis is on 18 June at 11:30 in Elbe.
      - user: Borealis have signed with someone else. Scrap it. Jonas still gets his days.
        tags: [undo]
        expect:
          calls:
            - {name: cancel_events, arguments: {event_ids: [EV-123, EV-124]}}
          state:
            events:
              EV-123: null
              EV-124: null
          answer: I cancelled Prep Borealis (18 June), Borealis pitch (18 June).
