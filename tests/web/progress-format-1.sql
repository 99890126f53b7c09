-- A progress file of format 1. Every later release must open it: never edit this, add another.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, time REAL NOT NULL, template TEXT NOT NULL, seed TEXT NOT NULL,
    question TEXT NOT NULL, fields TEXT NOT NULL, counts INTEGER NOT NULL
);
CREATE TABLE parts (
    attempt INTEGER NOT NULL REFERENCES attempts, label TEXT NOT NULL, points REAL NOT NULL, credit REAL,
    mistake TEXT NOT NULL, explanation TEXT NOT NULL, PRIMARY KEY (attempt, label)
);
INSERT INTO attempts VALUES
    (1, 1798761600.0, 'parameters/dense', '0a1b2c3d', '5d41402abc4b2a76b9719d91', '{"a": ["12,960"], "b": ["650"]}', 1),
    (2, 1798761700.0, 'parameters/dense', '0a1b2c3d', '5d41402abc4b2a76b9719d91', '{"a": ["13,002"], "b": ["650"]}', 0),
    (3, 1798848000.0, 'parameters/dense', '4e5f6a7b', '7d793037a0760186574b0282', '{"a": ["640"], "b": [""]}', 1),
    (4, 1798848100.0, 'retired/template', '8c9d0e1f', '6f5902ac237024bdd0c176cb', '{"a": ["A", "C"], "b": ["Words"]}', 1);
INSERT INTO parts VALUES
    (1, 'a', 1.0, 0.0, 'forgot-bias', 'You left out the biases.'), (1, 'b', 3.0, 1.0, '', ''),
    (2, 'a', 1.0, 1.0, '', ''), (2, 'b', 3.0, 1.0, '', ''),
    (3, 'a', 1.0, 0.0, 'forgot-bias', 'You left out the $10$ biases.'), (3, 'b', 3.0, 0.0, '', ''),
    (4, 'a', 1.0, 0.5, '', ''), (4, 'b', 2.0, NULL, '', '');
PRAGMA user_version = 1;
