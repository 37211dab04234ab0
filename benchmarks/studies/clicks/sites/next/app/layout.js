import Link from "next/link";
import Basket from "../components/basket";
import "./site.css";

export const metadata = { title: "Brew Shop" };

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <nav>
          <Link href="/">Home</Link>
          <Link href="/products">Products</Link>
          <Link href="/offers">Offers</Link>
          <Link href="/blog">Blog</Link>
          <Link href="/about">About</Link>
          <Basket />
        </nav>
        <main>{children}</main>
        <footer>
          <Link href="/shipping">Shipping</Link>
          <Link href="/privacy">Privacy</Link>
        </footer>
      </body>
    </html>
  );
}
