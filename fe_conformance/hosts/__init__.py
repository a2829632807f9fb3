"""The pieces of the platform that a suite names under `hosts`. Their steps and facts are in `fe_specs/hosts`."""
