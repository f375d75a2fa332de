"""Grades a class's download into a gradebook: a folder of marks, feedback and files to import.

- A *platform* is where students hand work in, such as Canvas, and a *download* is its zip or folder
  of a class's work. The platform "plain" is any zip or folder that has an entry for each student.
- A *line* is one scored item of a rubric, and a *mark* is the score and feedback for all lines.
- The *ledger* is what a gradebook remembers between runs, and the *roster* is the teacher's list.
"""
