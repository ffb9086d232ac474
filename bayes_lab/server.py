"""Jupyter server settings that suit the labs, for the launcher, Binder and JupyterHub alike."""

from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from traitlets import default
from traitlets.config import Config


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Send each frame at once. By default TCP holds small messages back, for up to 40 ms."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


class OwnKernel(KernelSpecManager):
    """Offer only this environment's Python. Another `python3` kernel may lack bayes_lab."""

    @default("kernel_dirs")
    def _no_registered_kernels(self) -> list[str]:
        return []


def configure(config: Config) -> None:
    """Call this from a jupyter_server_config.py, as `configure(get_config())`."""
    config.ServerApp.kernel_websocket_connection_class = PromptConnection
    config.ServerApp.kernel_spec_manager_class = OwnKernel
    # An uploaded file arrives as one message, and tornado's limit of 10 MB would drop it silently.
    config.ServerApp.tornado_settings = {"websocket_max_message_size": 2**28}
