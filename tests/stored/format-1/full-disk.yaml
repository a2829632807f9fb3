format: 1
extends: pak
invariants:
  - {id: pak.stored_need, says: A stored rule., needs: [failing-writes], assert: error == null}
  - {id: pak.stored_choice, says: Another., pass_needs_one_of: [failing-writes, host-files], assert: error == null}
scenarios:
  - name: stored-written
    needs: [failing-writes]
    example: [starve, {repeat: 2, do: [starve: {count: 2}]}]
  - {name: stored-drawn, start: [starve], property: {starve: 1}, cases: 2, steps: 2}
