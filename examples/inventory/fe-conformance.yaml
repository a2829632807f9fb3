impl: bag.py
specs: [specs]
suites: [inventory]
