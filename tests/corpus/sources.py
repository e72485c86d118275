"""Small files in the shapes of the public data sets."""

import json

CONTEXT = "The tide rises twice a day. The Moon pulls the sea, and the Moon is near."
SQUAD = json.dumps(
    {
        "credit": "Written for these tests.",
        "data": [
            {
                "title": "Tides",
                "paragraphs": [
                    {
                        "context": CONTEXT,
                        "qas": [
                            {
                                "id": "t1",
                                "question": "What is near?",
                                "answers": [
                                    {"text": "Moon", "answer_start": 60},
                                    {"text": "the Moon", "answer_start": 56},
                                ],
                            },
                            {"id": "t2", "question": "What is far?", "answers": [], "is_impossible": True},
                        ],
                    },
                    {"context": "Nobody asks about this passage.", "qas": []},
                ],
            }
        ],
    }
)
RACE = json.dumps(
    {"article": CONTEXT, "question": "It rises _ .", "answer": "C", "options": ["once", "", "twice", "once"]}
)
PAWS = "id\tsentence1\tsentence2\tlabel\n1\tAnn met Bo .\tBo met Ann .\t1\n2\tAnn saw Bo .\tBo saw Ann .\t0\n"
SAMPLES = (
    "Student,Title,Context,Question,Reference,Candidate,Label,Split\n"
    f'Ada,Tides,"{CONTEXT}",What pulls?,The Moon,=the moon,yes,dev\n'
    f'Ben,Tides,"{CONTEXT}",What pulls?,The Moon,<b>wind</b>,no,test\n'
    'Cy,,,Which agent?,"[""007"", ""Bond""]",,,\n'
)
