import "./styles/theme.css";
import "./styles/base.css";
document.body.append("hi");
