import pytest


@pytest.fixture(scope="session")
async def every_backend(llm, tmp_path_factory):
    from tests.support.every_backend import house_with_every_backend

    async with house_with_every_backend(llm, tmp_path_factory.mktemp("hub")) as running:
        yield running
