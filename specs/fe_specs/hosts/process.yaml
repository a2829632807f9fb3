about: Restarts and kills. A new instance has only what the other hosts keep, and the case's directory.

operations:
  restart:
    about: >-
      Start a new instance, after a `close` if this is clean and the suite has that operation. Every second new process
      gets another PYTHONHASHSEED and TZ.
    by: harness
    args:
      clean: {type: boolean, default: false}
      new_process: {type: boolean, default: false}
    # A new process costs as much as a thousand steps.
    draw: {clean: chance(0.5), new_process: chance(0.02)}
    told_as: >-
      {words('It is closed, and starts again' if args.clean else 'It stops unwarned, and starts again')}{words(' in a
      new process' if args.new_process else '')}.
  kill:
    about: Kill the process and all that it started, and start a new one.
    by: harness
    told_as: The process is killed, and a new one starts.
  switch_process:
    about: >-
      Send the steps that follow to the other of two processes on the same directory. The second starts at the first
      switch. Each one's clock catches up when its turn comes. It needs `directory: true`, and no store.
    by: harness
    told_as: The other process takes over.

facts:
  process:
    instance: Which instance is in use after this step, counted from 0.
    number: Which process that is in, counted from 0.
    restarted: Whether this step replaced the instance.
