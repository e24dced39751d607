class Bucket:
    """A store of tokens that refills at a steady rate.

    Attributes:
        rate (float): Tokens gained each second.
    """

    def take(self, cost: int = 1) -> float:
        """Wait for tokens.

        Args:
            cost: How many tokens to take.

        Returns:
            The seconds waited.

        Raises:
            ValueError: If `cost` is above the burst.
        """
        return self._wait(cost)

    async def take_async(self, cost: int = 1) -> float:
        """Wait for tokens without blocking the event loop.

        Args:
            cost: How many tokens to take.

        Deprecated:
            Since 2.3. Use `AsyncBucket`.
        """
        return await self._sleep(cost)
