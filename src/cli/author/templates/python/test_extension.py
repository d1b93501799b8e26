import unittest

from extension import count_words


class CountWordsTest(unittest.IsolatedAsyncioTestCase):
    async def test_counts_words(self):
        result = await count_words("call-1", {"text": "one two  three"})
        self.assertEqual(result.text, "3 words")
