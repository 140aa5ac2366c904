"""What each relation means, for someone who is choosing between them."""

DEFINITIONS = {
    "Acknowledgement": ("Signals that the parent was heard or accepted.", "Meet at six. → OK."),
    "Alternation": ("Offers another option than the parent's.", "We can walk → or get a bus."),
    "Background": (
        "Describes the situation in which the parent took place.",
        "I rang the bell. → It was already dark.",
    ),
    "Clarification_question": (
        "Asks what the parent said or meant.",
        "Bring the blue one. → Which blue one?",
    ),
    "Comment": ("Gives an opinion of the parent, or reacts to it.", "I passed. → How lovely!"),
    "Conditional": ("One of the two holds only if the other does.", "If it rains, → we stay in."),
    "Continuation": (
        "Adds another point on the parent's topic, serving the same purpose.",
        "We need eggs. → The milk is low too.",
    ),
    "Contrast": (
        "Sets something against the parent, or goes against what it suggests.",
        "It is cheap → but it is slow.",
    ),
    "Correction": ("Replaces something that the parent got wrong.", "It is on Monday. → Tuesday."),
    "Elaboration": (
        "Tells more about the same thing, such as a part or a detail.",
        "I fixed the bike. → I changed both tyres.",
    ),
    "Explanation": ("Gives the cause of the parent, or a reason for it.", "I left. → I was ill."),
    "Narration": ("Tells what happened next.", "She parked → and then she phoned."),
    "Parallel": (
        "Says the like of someone or something else, often with “too” or “neither”.",
        "I am hungry. → Me too.",
    ),
    "Q-Elab": (
        "Asks a further question that helps to settle the parent's question or plan.",
        "Shall we meet? → Are you free on Friday?",
    ),
    "Question-answer_pair": (
        "Answers the parent's question, fully or in part.",
        "Who has the car? → Dad took it.",
    ),
    "Result": ("Follows from the parent.", "The road was shut, → so we turned back."),
}
"""What the child does, and an example as parent → child."""
