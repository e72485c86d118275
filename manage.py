#!/usr/bin/env python
from answerlab.__main__ import main

if __name__ == "__main__":
    main()
