"""Running one student's code in a child process, called the host.

`unpacking` reads what was handed in, and `sources` finds the code in it. `python` and `java` copy
that into a scratch folder beside one of the `hosts`. `process` starts the host, under `confinement`
on Linux, and `child` sends it requests within a time limit. A `workspace` holds all of this for the
length of a grading, and `interface` is what a rubric sees of it.
"""
