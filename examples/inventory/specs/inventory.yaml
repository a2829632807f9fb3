suite: inventory
about: A bag that holds stacks of items, up to a limit.

params:
  capacity: {type: integer, minimum: 1, default: 20, about: How many items the bag holds in all.}

state:
  held: {arrow: 0, potion: 0, gem: 0}

define:
  total: sum(held.values())

operations:
  add:
    about: Put items in, all or none.
    args:
      item: &item {enum: [arrow, potion, gem]}
      count: &count {type: integer, minimum: 1, maximum: 8}
    errors: {full: They do not fit.}
    then:
      when: not error
      set: {"held[args.item]": "held[args.item] + args.count"}
  take:
    about: Take items out, all or none.
    args: {item: *item, count: *count}
    errors: {missing: There are fewer than that.}
    then:
      when: not error
      set: {"held[args.item]": "held[args.item] - args.count"}
  count:
    about: How many of this item there are.
    args: {item: *item}
    result: {type: integer}

invariants:
  - id: inventory.conserved
    says: The bag holds what went in, less what came out.
    why: Any other number is a duplication glitch or a lost item.
    when: op == 'count'
    assert: result == held[args.item]
    fails_as: The bag counts {result} of {args.item}, and should count {held[args.item]}.

  - id: inventory.capacity
    says: An add is refused exactly when it would overfill the bag.
    when: op == 'add'
    assert: (error == 'full') == (total + args.count > capacity)
    fails_as: With {total} of {capacity} held, the bag {words('refused' if error else 'took')} {args.count} more.

scenarios:
  - name: shopping
    property: {add: 3, take: 2, count: 2}
