"""A coordinator's screens, in English. Workers import the job modules, so this loads nothing."""
