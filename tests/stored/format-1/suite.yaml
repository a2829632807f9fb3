suite: inventory
about: A bag that holds stacks of items, up to a limit.

params:
  capacity: {type: integer, minimum: 1, default: 20, about: How many items the bag holds in all.}

operations:
  add:
    about: Put items in, all or none.
    args:
      item: &item {enum: [arrow, potion, gem]}
      count: &count {type: integer, minimum: 1, maximum: 8}
    errors: {full: They do not fit.}
  take:
    about: Take items out, all or none.
    args: {item: *item, count: *count}
    errors: {missing: There are fewer than that.}
  count:
    about: How many of this item there are.
    args: {item: *item}
    result: {type: integer}

invariants:
  - id: inventory.conserved
    says: The bag holds what went in, less what came out.
    why: Any other number is a duplication glitch or a lost item.
    when: op == 'count'
    assert: >-
      result == sum(e.args.count if e.op == 'add' else -e.args.count
                    for e in earlier if e.op != 'count' and e.args.item == args.item and not e.error)

  - id: inventory.capacity
    says: An add is refused exactly when it would overfill the bag.
    when: op == 'add'
    assert: >-
      (error == 'full') == (args.count + sum(e.args.count if e.op == 'add' else -e.args.count
                                             for e in earlier if e.op != 'count' and not e.error) > capacity)

scenarios:
  - name: shopping
    property: {add: 3, take: 2, count: 2}
